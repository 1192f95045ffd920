package io.evenkeel.client.yarn;

import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A client's line to whichever master an application has now. */
final class MasterLine implements AutoCloseable {
  private final StagingDirectory staging;
  private @Nullable RpcClient caller;
  private @Nullable MasterAddress master;
  private boolean hasAnswered;

  MasterLine(StagingDirectory staging) {
    this.staging = staging;
  }

  /** Calls once. After a failure, the next call looks for the master again. */
  <Q, A> A call(Route<Q, A> route, Q question) throws IOException {
    if (caller == null) {
      caller = staging.readSecret().map(secret -> new RpcFactory(secret).connect()).orElse(null);
    }
    if (master == null) {
      master = staging.readMaster().orElse(null);
    }
    if (caller == null || master == null) {
      throw new FileNotFoundException("It has not published its address.");
    }
    try {
      A answer = caller.call(master.control(), route, question);
      hasAnswered = true;
      return answer;
    } catch (IOException e) {
      master = null;
      throw e;
    }
  }

  /** The page of the master that answered the last call. */
  Optional<URI> page() {
    return Optional.ofNullable(master).map(MasterAddress::pages).map(RpcFactory::firstListening);
  }

  boolean hasAnswered() {
    return hasAnswered;
  }

  @Override
  public void close() {
    if (caller != null) {
      caller.close();
    }
  }
}
