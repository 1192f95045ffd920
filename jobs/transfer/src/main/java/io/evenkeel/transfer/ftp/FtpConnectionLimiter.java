package io.evenkeel.transfer.ftp;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ipfilter.SessionFilter;
import org.apache.mina.core.buffer.IoBuffer;
import org.apache.mina.core.filterchain.IoFilterAdapter;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.core.write.WriteRequest;

/** Bounds what FtpServer does not: connections before their login, and their queued messages. */
final class FtpConnectionLimiter implements SessionFilter {
  private static final int MAX_QUEUED_BYTES = 32 << 10;
  private static final int MAX_UNREAD_REPLIES = 256;

  private final Semaphore permits;

  FtpConnectionLimiter(int maxConnections) {
    permits = new Semaphore(maxConnections);
  }

  @Override
  public boolean accept(IoSession session) {
    if (!permits.tryAcquire()) {
      // If the session were rejected here, the client would get no reason.
      session.getFilterChain().addBefore("threadPool", "refused", new DiscardFilter());
      session.write(new DefaultFtpReply(421, "Too many connections. Try again shortly."));
      session.closeOnFlush();
      return true;
    }
    session.getCloseFuture().addListener(closed -> permits.release());
    AtomicLong queuedBytes = new AtomicLong();
    session
        .getFilterChain()
        .addBefore("threadPool", "arrived", new QueuedBytesFilter(queuedBytes, 1));
    session
        .getFilterChain()
        .addAfter("threadPool", "taken", new QueuedBytesFilter(queuedBytes, -1));
    return true;
  }

  /** Spares a refused connection the greeting and a thread. */
  private static final class DiscardFilter extends IoFilterAdapter {
    @Override
    public void sessionOpened(NextFilter next, IoSession session) {}

    @Override
    public void messageReceived(NextFilter next, IoSession session, Object message) {}

    @Override
    public void messageSent(NextFilter next, IoSession session, WriteRequest request) {}
  }

  private static final class QueuedBytesFilter extends IoFilterAdapter {
    private final AtomicLong queuedBytes;
    private final long sign;

    QueuedBytesFilter(AtomicLong queuedBytes, long sign) {
      this.queuedBytes = queuedBytes;
      this.sign = sign;
    }

    @Override
    public void messageReceived(NextFilter next, IoSession session, Object message) {
      if (queuedBytes.addAndGet(sign * ((IoBuffer) message).remaining()) > MAX_QUEUED_BYTES
          || session.getScheduledWriteMessages() > MAX_UNREAD_REPLIES) {
        session.closeNow();
      } else {
        next.messageReceived(session, message);
      }
    }
  }
}
