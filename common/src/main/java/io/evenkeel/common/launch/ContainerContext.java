package io.evenkeel.common.launch;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.StorageSettings;
import io.evenkeel.common.hadoop.SiteConfiguration;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.staging.ApplicationSpec;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.StoredJson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** What a master or a worker finds in its container, as {@code ContainerLaunch} arranged it. */
public record ContainerContext(
    ContainerId id,
    String host,
    String user,
    Configuration configuration,
    ApplicationSpec spec,
    Secret secret) {

  public static ContainerContext read() throws IOException {
    Configuration configuration = SiteConfiguration.withSiteFiles(new Configuration());
    configuration.addResource(new Path(new File(StagingDirectory.CONFIGURATION).toURI()));
    // Closing them at exit would only try to complete files that have been deleted.
    SiteConfiguration.setUnlessFinal(configuration, "fs.automatic.close", "false");
    SiteConfiguration.shortenCloseDelay(configuration);
    StorageSettings.addTo(configuration);
    UserGroupInformation.setConfiguration(configuration);
    ContainerId id = ContainerId.fromString(variable(Environment.CONTAINER_ID));
    String host = variable(Environment.NM_HOST);
    byte[] spec = Files.readAllBytes(java.nio.file.Path.of(StagingDirectory.SPEC));
    return new ContainerContext(
        id,
        host,
        UserGroupInformation.getCurrentUser().getShortUserName(),
        configuration,
        StoredJson.read(spec, ApplicationSpec.class, StagingDirectory.SPEC),
        Secret.in(UserGroupInformation.getCurrentUser().getCredentials()));
  }

  /** The number of the application attempt that this container was granted to. */
  public int masterAttempt() {
    return id.getApplicationAttemptId().getAttemptId();
  }

  /** The address of this container's logs. */
  public String log() {
    return logOf(host + ":" + variable(Environment.NM_HTTP_PORT), id);
  }

  /** The page on which a NodeManager shows the logs of one of this user's containers. */
  public String logOf(String nodeHttpAddress, ContainerId container) {
    String scheme = YarnConfiguration.useHttps(configuration) ? "https" : "http";
    return "%s://%s/node/containerlogs/%s/%s".formatted(scheme, nodeHttpAddress, container, user);
  }

  private static String variable(Environment name) {
    return requireNonNull(
        System.getenv(name.name()), () -> "Not in a YARN container: " + name + " is not set");
  }
}
