package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import java.io.IOException;

/** What an export needs of its running job. */
public interface LeaseClient {
  String id();

  /** Submits batches and results to the master, and returns the leases now held. */
  LeaseResponse heartbeat(LeaseRequest request) throws IOException;

  /** Connects to the workers that the leases name. The master must be up. */
  DataClient openDataClient() throws IOException;
}
