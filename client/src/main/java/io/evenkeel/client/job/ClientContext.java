package io.evenkeel.client.job;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.hadoop.SiteConfiguration;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * What a client takes from the program that uses it.
 *
 * @param interrupted true once for each request to stop, as {@link Thread#interrupted} is, so that
 *     the cleaning up that follows is not itself interrupted
 */
public record ClientContext(
    Configuration configuration, ClientListener listener, BooleanSupplier interrupted) {

  public FileSystems fileSystems() {
    return new FileSystems(configuration);
  }

  public <T> T setting(Setting<T> setting) {
    return setting.in(configuration);
  }

  /** The same, with values for the settings that the user has left to site files. */
  public ClientContext withDefaults(Map<String, String> defaults) {
    Configuration chosen = new Configuration(configuration);
    defaults.forEach(
        (key, value) -> {
          if (sourceOf(key).map(source -> source.endsWith("-site.xml")).orElse(true)) {
            SiteConfiguration.setUnlessFinal(chosen, key, value);
          }
        });
    return new ClientContext(chosen, listener, interrupted);
  }

  /** The file or option that gave a setting its value, if Hadoop knows. */
  public Optional<String> sourceOf(String key) {
    return SiteConfiguration.sourceOf(configuration, key);
  }

  /** The request with the user's settings. A detached job goes on without a client. */
  public JobSubmission submission(
      String id, JobRequest request, boolean detached, @Nullable URI uploads) {
    return new JobSubmission(
        id,
        request,
        setting(Settings.POLICY),
        setting(Settings.ENTROPY_THRESHOLD),
        setting(Settings.TIMEOUT).toMillis() / 1000.0,
        detached ? 0 : setting(Settings.CLIENT_TIMEOUT).toMillis() / 1000.0,
        setting(Settings.SLOWDOWN),
        uploads);
  }

  /** A path's full URI. A bare one is on the default file system, as in {@code hadoop fs}. */
  public URI resolve(String text) throws IOException {
    try {
      Path path = new Path(text);
      URI owner =
          path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
      return fileSystems().of(owner).makeQualified(path).toUri();
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      throw new BadInputException(
          "'%s' is not a path that Hadoop can use (%s). Write /dir/name, hdfs://host/dir/name or file:///dir/name."
              .formatted(text, e.getMessage()),
          e);
    }
  }

  public List<URI> resolve(List<String> paths) throws IOException {
    List<URI> resolved = new ArrayList<>();
    for (String path : paths) {
      resolved.add(resolve(path));
    }
    return resolved;
  }

  public void checkInterrupted() {
    if (interrupted.getAsBoolean()) {
      throw new ClientInterruptedException();
    }
  }

  /** Waits between two tries. */
  public void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new ClientInterruptedException();
    }
    checkInterrupted();
  }
}
