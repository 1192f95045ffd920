package io.evenkeel.appmaster.master;

import io.evenkeel.common.serve.Serving;

/** What a standing application does beside its jobs, and for which it keeps running. */
public interface Service {
  /** The event loop calls this after each step of the scheduler. */
  void step();

  Serving status();
}
