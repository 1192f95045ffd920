package io.evenkeel.common.launch;

import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.WorkerRoutes;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way out of a master's or a worker's process. */
public final class ContainerMain {
  private static final Logger LOG = LoggerFactory.getLogger(ContainerMain.class);

  /** A container's whole life. */
  public interface Body {
    void run(ContainerContext context) throws Exception;
  }

  private ContainerMain() {}

  public static void run(String role, Body body) {
    Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> die(role, fault));
    RpcFactory.warmUp(List.of(WorkerRoutes.REPORT));
    try {
      body.run(ContainerContext.read());
    } catch (Exception e) {
      die(role, e);
    }
    System.exit(0);
  }

  private static void die(String role, Throwable fault) {
    try {
      LOG.error("The {} failed", role, fault);
      // YARN passes the end of standard error on, to the master or the client.
      System.err.println("The " + role + " failed: " + Failure.of(fault).message());
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
