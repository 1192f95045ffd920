package io.evenkeel.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** A client that waits to be stopped, and then needs the cluster to clean up. */
public final class WaitingClient {
  private WaitingClient() {}

  public static void main(String[] arguments) throws Exception {
    FileSystem hdfs = FileSystem.get(new Configuration());
    ShutdownHookManager.get()
        .addShutdownHook(() -> cleanUp(hdfs), FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
    System.err.println(System.getenv("EVENKEEL_SANDBOX_DIR"));
    Thread.currentThread().join();
  }

  private static void cleanUp(FileSystem hdfs) {
    try {
      System.out.println("HDFS still answers: " + hdfs.exists(hdfs.getHomeDirectory()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
