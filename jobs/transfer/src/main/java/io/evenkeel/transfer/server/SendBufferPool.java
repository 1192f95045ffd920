package io.evenkeel.transfer.server;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Direct buffers for transfers, made when first needed. Each read of HDFS costs a request to a
 * DataNode, so the first few transfers get large ones. No transfer waits for another's.
 */
final class SendBufferPool {
  private static final int LARGE_BYTES = 2 << 20;
  private static final int SMALL_BYTES = 128 << 10;
  private static final int MAX_LARGE = 12;

  private final Deque<ByteBuffer> large = new ArrayDeque<>();
  private final Deque<ByteBuffer> small = new ArrayDeque<>();
  private int largeInUse;

  synchronized ByteBuffer borrow(long longestRead) {
    boolean wantsLarge = longestRead > SMALL_BYTES && largeInUse < MAX_LARGE;
    ByteBuffer buffer = (wantsLarge ? large : small).poll();
    if (buffer == null) {
      buffer = ByteBuffer.allocateDirect(wantsLarge ? LARGE_BYTES : SMALL_BYTES);
    }
    largeInUse += wantsLarge ? 1 : 0;
    return buffer;
  }

  synchronized void release(ByteBuffer buffer) {
    boolean isLarge = buffer.capacity() == LARGE_BYTES;
    (isLarge ? large : small).push(buffer);
    largeInUse -= isLarge ? 1 : 0;
  }
}
