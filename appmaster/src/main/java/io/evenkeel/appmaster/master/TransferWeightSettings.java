package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.common.settings.Settings;
import org.apache.hadoop.conf.Configuration;

/** Reads from the settings how workers are weighted for transfers. */
public final class TransferWeightSettings {
  private TransferWeightSettings() {}

  public static TransferWeights in(Configuration configuration) {
    return new TransferWeights(
        Settings.HOST_WEIGHTS.in(configuration),
        new TransferWeights.Coefficients(
            Settings.QUEUE_COEFFICIENT.in(configuration),
            Settings.NETWORK_COEFFICIENT.in(configuration),
            Settings.DISK_COEFFICIENT.in(configuration),
            Settings.CPU_COEFFICIENT.in(configuration),
            Settings.MEMORY_COEFFICIENT.in(configuration),
            Settings.CONNECTION_COEFFICIENT.in(configuration)));
  }
}
