package io.evenkeel.common.service;

import io.evenkeel.common.rpc.Route;
import java.util.Optional;

/** A worker's connection to whichever master its application has. */
public interface MasterRpc {

  /** Calls the master once. The response is empty if none came. */
  <Q, A> Optional<A> call(Route<Q, A> route, Q request);
}
