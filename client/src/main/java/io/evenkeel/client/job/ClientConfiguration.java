package io.evenkeel.client.job;

import io.evenkeel.common.files.StorageSettings;
import io.evenkeel.common.hadoop.SiteConfiguration;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.Setting;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What the command line and the Java API do with the settings that they have gathered. */
public final class ClientConfiguration {
  private static final String PREFIX = "evenkeel.";

  private ClientConfiguration() {}

  /**
   * Refuses a bad value now, and not in some container later. Then adds our defaults for Hadoop.
   */
  public static void checkAndComplete(Configuration configuration) {
    for (Setting<?> setting : JobTypes.settings()) {
      setting.in(configuration);
    }
    SiteConfiguration.requireFinalsKept(configuration);
    SiteConfiguration.shortenCloseDelay(configuration);
    StorageSettings.addTo(configuration);
  }

  /** A key that looks like ours but is not is most likely misspelt. */
  public static void warnOfUnknownKeys(Configuration configuration, ClientListener listener) {
    List<Setting<?>> known = JobTypes.settings();
    configuration.getPropsWithPrefix(PREFIX).keySet().stream()
        .map(rest -> PREFIX + rest)
        .filter(key -> known.stream().noneMatch(setting -> setting.covers(key)))
        .sorted()
        .forEach(key -> listener.warn(key + " is not a setting, and is ignored."));
  }
}
