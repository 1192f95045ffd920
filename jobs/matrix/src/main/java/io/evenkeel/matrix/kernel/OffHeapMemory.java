package io.evenkeel.matrix.kernel;

import java.nio.ByteBuffer;

/** Off-heap memory that the JVM's limits do not count. Nothing may use it after it is closed. */
public record OffHeapMemory(ByteBuffer buffer, Runnable release) implements AutoCloseable {
  @Override
  public void close() {
    release.run();
  }
}
