package io.evenkeel.transfer.gateway;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.ResponseTask;

/** A download that this process is sending. */
record RunningDownload(GatewayRoutes.Permit permit, ResponseTask response, double begunAt) {

  /** The permit, with the download as it stands. */
  GatewayRoutes.Permit now() {
    Download download =
        permit.download().with(response.progress(), MonotonicClock.seconds() - begunAt);
    return new GatewayRoutes.Permit(download, permit.keyId());
  }
}
