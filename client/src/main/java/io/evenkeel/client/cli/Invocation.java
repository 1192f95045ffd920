package io.evenkeel.client.cli;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Setting;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Everything that one run of a command works with. */
public record Invocation(
    Arguments arguments,
    Configuration configuration,
    Installation installation,
    Console console,
    Interruption interruption) {

  public FileSystems fileSystems() {
    return new FileSystems(configuration);
  }

  public <T> T setting(Setting<T> setting) {
    return setting.in(configuration);
  }

  /** The same, with values for the settings that this command line leaves to site files. */
  public Invocation withDefaults(Map<String, String> defaults) {
    Configuration chosen = new Configuration(configuration);
    defaults.forEach(
        (key, value) -> {
          if (!ConfigurationLoader.isOnCommandLine(configuration, key)) {
            chosen.set(key, value);
          }
        });
    return new Invocation(arguments, chosen, installation, console, interruption);
  }

  /**
   * The full URI of a path. A bare one belongs to the default file system, as in {@code hadoop fs}.
   */
  public URI resolve(String text) throws IOException {
    try {
      Path path = new Path(text);
      URI owner =
          path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
      return fileSystems().of(owner).makeQualified(path).toUri();
    } catch (IllegalArgumentException | org.apache.hadoop.fs.UnsupportedFileSystemException e) {
      throw new BadInputException(
          "'"
              + text
              + "' is not a path that Hadoop can use ("
              + e.getMessage()
              + "). Write /dir/name, hdfs://host/dir/name or file:///dir/name.",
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
}
