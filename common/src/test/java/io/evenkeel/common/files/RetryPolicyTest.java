package io.evenkeel.common.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hdfs.protocol.DSQuotaExceededException;
import org.apache.hadoop.hdfs.server.namenode.SafeModeException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RetryPolicyTest {
  private final RetryPolicy policy = new RetryPolicy(Duration.ofMinutes(1));
  private int calls;

  static List<IOException> transientFaults() {
    return List.of(
        new SafeModeException("safe mode"),
        remote(SafeModeException.class),
        remote(StandbyException.class),
        remote(RetriableException.class),
        new IOException("wrapped", new ConnectException()),
        NetUtils.wrapException("localhost", 1, "localhost", 2, new EOFException()));
  }

  static List<IOException> permanentFaults() {
    return List.of(
        new FileNotFoundException(),
        new EOFException("a short file"),
        remote(AccessControlException.class),
        remote(DSQuotaExceededException.class),
        new RemoteException("no.such.Class", "unknown"),
        new IOException("No space left on device"));
  }

  @ParameterizedTest
  @MethodSource("transientFaults")
  void repeatsAfterATransientFault(IOException fault) throws IOException {
    assertThat(policy.call(() -> failTimes(1, fault))).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("permanentFaults")
  void throwsAPermanentFaultAtOnce(IOException fault) {
    assertThatThrownBy(() -> policy.call(() -> failTimes(1, fault))).isSameAs(fault);
  }

  @Test
  void throwsTheFaultOnceTheTimeoutHasPassed() {
    IOException fault = new ConnectException();
    RetryPolicy brief = new RetryPolicy(Duration.ofMillis(150));
    assertThatThrownBy(() -> brief.call(() -> failTimes(1000, fault))).isSameAs(fault);
    assertThat(calls).isBetween(1, 3);
  }

  @Test
  void stopsWaitingWhenCancelled() {
    RetryPolicy cancelled =
        policy.cancelledBy(
            () -> {
              throw new CancellationException();
            });
    assertThatThrownBy(() -> cancelled.call(() -> failTimes(1, new ConnectException())))
        .isInstanceOf(CancellationException.class);
  }

  private int failTimes(int times, IOException fault) throws IOException {
    if (++calls <= times) {
      throw fault;
    }
    return calls;
  }

  private static RemoteException remote(Class<? extends IOException> type) {
    return new RemoteException(type.getName(), "from the NameNode");
  }
}
