package io.evenkeel.client.cli;

import io.evenkeel.client.job.ClientConfiguration;
import io.evenkeel.client.job.Installation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.hadoop.SiteConfiguration;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * Gathers the settings. Later sources win: Hadoop's files, {@code evenkeel-site.xml} beside them,
 * the one in {@code conf/}, {@code -conf}, {@code -D}, options. Nothing overrides a final one.
 */
final class ConfigurationLoader {
  private static final String SITE_FILE = "evenkeel-site.xml";

  /** Where the jar is in a checkout, and in the tarball. Anywhere else it has no {@code conf/}. */
  private static final Map<String, String> CONF_BY_JAR =
      Map.of("client/target/evenkeel.jar", "../../../conf", "lib/evenkeel.jar", "../../conf");

  private ConfigurationLoader() {}

  static Configuration load(Arguments arguments) {
    Configuration configuration = SiteConfiguration.withSiteFiles(new Configuration());
    configuration.addResource(SITE_FILE);
    Optional.ofNullable(System.getenv("EVENKEEL_CONF_DIR"))
        .map(Path::of)
        .or(() -> Installation.jar().flatMap(ConfigurationLoader::confBeside))
        .map(directory -> directory.resolve(SITE_FILE))
        .filter(Files::exists)
        .ifPresent(file -> add(configuration, file));
    for (String name : arguments.values(SharedOptions.CONF)) {
      if (!Files.isRegularFile(Path.of(name))) {
        throw new BadInputException(
            "-conf names " + name + ", which is not a file on this machine. Check the path.");
      }
      add(configuration, Path.of(name));
    }
    readFiles(configuration);
    List<String> properties = arguments.values(SharedOptions.PROPERTY);
    for (int i = 0; i < properties.size(); i += 2) {
      configuration.set(properties.get(i), properties.get(i + 1), "-D");
    }
    arguments
        .value(SharedOptions.FS)
        .ifPresent(uri -> configuration.set(FileSystem.FS_DEFAULT_NAME_KEY, uri, "-fs"));
    if (arguments.has(SharedOptions.TLS)) {
      configuration.set(Settings.TLS.key(), "true", "--tls");
    }
    for (Setting<?> setting : JobTypes.settings()) {
      Optional<String> value = arguments.value(setting);
      if (value.isPresent()) {
        setting.parse(value.get(), "--" + setting.option());
        configuration.set(setting.key(), value.get(), "--" + setting.option());
      }
    }
    ClientConfiguration.checkAndComplete(configuration);
    return configuration;
  }

  private static Optional<Path> confBeside(Path jar) {
    return CONF_BY_JAR.entrySet().stream()
        .filter(place -> jar.endsWith(place.getKey()))
        .map(place -> jar.resolve(place.getValue()).normalize())
        .findFirst();
  }

  private static void add(Configuration configuration, Path file) {
    configuration.addResource(new org.apache.hadoop.fs.Path(file.toAbsolutePath().toUri()));
  }

  private static void readFiles(Configuration configuration) {
    try {
      // This is what makes Hadoop read the files.
      configuration.size();
    } catch (RuntimeException e) {
      throw new BadInputException(
          "A configuration file is not well-formed XML. Mend it: "
              + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    }
  }
}
