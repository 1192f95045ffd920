package io.evenkeel.sandbox.harness;

import io.evenkeel.sandbox.ClusterSize;
import io.evenkeel.sandbox.MiniCluster;
import io.evenkeel.sandbox.SandboxInstallation;
import io.evenkeel.sandbox.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The one cluster of a test run, which lives in the tests' own JVM. */
final class SharedCluster implements AutoCloseable {
  static final String ENCRYPTION_KEY = "tests";

  // Not under target/, whose path may hold characters that YARN cannot cope with.
  final StateDirectory state =
      new StateDirectory(Files.createTempDirectory("evenkeel-test-cluster"));

  /** Where bin/evenkeel archives its classes, which all the tests' clients share. */
  final Path clientCache = Files.createDirectory(state.root().resolve("cache"));

  final MiniCluster daemons;
  final Configuration clientSettings = new YarnConfiguration();
  final YarnClient yarn = YarnClient.createYarnClient();

  SharedCluster() throws IOException, NoSuchAlgorithmException {
    daemons = MiniCluster.start(SandboxInstallation.current(), state, ClusterSize.DEFAULT);
    // A process reads the key store once, so the key must be there before any client starts.
    KeyProvider keys = daemons.hdfs().getNamesystem().getProvider();
    keys.createKey(ENCRYPTION_KEY, KeyProvider.options(clientSettings));
    keys.flush();
    for (String site : List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml")) {
      clientSettings.addResource(state.conf().resolve(site).toUri().toURL());
    }
    yarn.init(clientSettings);
    yarn.start();
  }

  @Override
  public void close() throws IOException {
    yarn.close();
    daemons.close();
    Patience.await("the end of archiving").ignoreExceptions().until(() -> !isArchiving());
    state.delete();
  }

  private boolean isArchiving() throws IOException {
    try (Stream<Path> files = Files.walk(clientCache)) {
      return files.anyMatch(file -> file.endsWith("archiving"));
    }
  }
}
