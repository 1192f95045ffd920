package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.launch.ContainerLaunch;
import io.evenkeel.appmaster.launch.ContainerLimits;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobExecutionException;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.Release;
import io.evenkeel.common.Threads;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.ApplicationSpec;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.TokenStore;
import io.evenkeel.transfer.gateway.GatewayCertificate;
import io.evenkeel.transfer.settings.TransferSettings;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.Records;
import org.jspecify.annotations.Nullable;

/** Stages an application's files and hands it to YARN. */
public final class ApplicationSubmitter {
  private static final int DEFAULT_STANDING_WORKERS = 2;

  /** A master that has lived this long has not been crashing in a loop. */
  private static final Duration FAILURE_VALIDITY_INTERVAL = Duration.ofHours(1);

  private final ClientContext context;
  private final Configuration configuration;
  private final YarnCluster cluster;
  private final StagingArea area;

  public ApplicationSubmitter(YarnCluster cluster, ClientContext context) throws IOException {
    this.context = context;
    this.configuration = context.configuration();
    this.cluster = cluster;
    this.area = new StagingArea(context);
  }

  /** Loads in the background what a submission needs, while a new process first reaches HDFS. */
  public static void warmUp() {
    Runnable load =
        () -> {
          Records.newRecord(ApplicationSubmissionContext.class);
          try {
            new Configuration(false).writeXml(OutputStream.nullOutputStream());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          RpcFactory.warmUp(List.of(ClientRoutes.WATCH));
        };
    Threads.daemon("submission-warm-up", load).start();
  }

  /** Starts a standing application and waits for its workers, or else leaves nothing running. */
  public ApplicationClient startStanding(@Nullable URI served) throws IOException {
    int workers = context.setting(Settings.WORKERS).orElse(DEFAULT_STANDING_WORKERS);
    ApplicationClient application = submit(cluster.newApplication(), workers, null, served);
    try {
      application.awaitWorkers();
      return application;
    } catch (IOException | RuntimeException e) {
      application.kill("Its client gave up waiting for it.");
      application.awaitEnd();
      Optional<Failure> cause =
          ApplicationOutcome.readFrom(application.staging()).map(ApplicationOutcome::failure);
      application.staging().delete();
      if (e instanceof ApplicationEndedException ended) {
        throw new JobExecutionException(
            cause.orElse(ended.failure()), Map.of("applicationId", application.id()));
      }
      throw e;
    }
  }

  /** {@code job} is null for a standing application. If this fails, nothing is left in staging. */
  ApplicationClient submit(
      ApplicationSubmissionContext application,
      int workers,
      @Nullable JobSubmission job,
      @Nullable URI served)
      throws IOException {
    ContainerFiles files = new ContainerFiles(context, cluster);
    String password = System.getenv().getOrDefault(GatewayCertificate.PASSWORD_VARIABLE, "");
    Optional<TlsKey> gatewayKey =
        context
            .setting(TransferSettings.SERVE_CERTIFICATE)
            .filter(file -> served != null)
            .map(file -> GatewayCertificate.read(new File(file), password));
    String id = application.getApplicationId().toString();
    StagingDirectory staging = area.directory(id);
    area.create(staging);
    boolean submitted = false;
    try {

      // A shell command may use the default file system, whichever the job names.
      List<URI> paths =
          new ArrayList<>(List.of(staging.path().toUri(), FileSystem.getDefaultUri(configuration)));
      paths.addAll(job == null ? List.of() : job.request().paths());
      Optional.ofNullable(served).ifPresent(paths::add);
      Configuration settings = new Configuration(configuration);
      paths.addAll(files.stage(staging, settings));
      if (gatewayKey.isPresent()) {
        GatewayCertificate.stage(staging, gatewayKey.get());
      }
      List<URI> roots = TokenStore.rootsOf(paths);
      Secret secret =
          ClientSecurity.wantsTls(configuration)
              ? Secret.random().with(TlsKey.generate())
              : Secret.random();
      JobSubmission sent =
          job == null ? null : new LargeRequestStore(context.fileSystems()).offload(job, staging);
      ApplicationSpec spec =
          new ApplicationSpec(
              Release.VERSION, staging.path().toUri(), workers, sent, jobDefaults(), roots, served);
      stage(staging, settings, secret, spec);
      describe(application, job, served);
      application.setAMContainerSpec(
          new ContainerLaunch(settings, staging).master(spec, credentials(secret, roots)));
      context.checkInterrupted();
      cluster.submit(application);
      cluster.checkPlacement(application.getApplicationId());
      submitted = true;
    } finally {
      if (!submitted) {
        area.remove(staging);
      }
    }
    String where =
        workers == 0
            ? ", whose master runs this small job itself"
            : " with " + Quantities.count(workers, "worker");
    context.listener().say("Submitted " + id + where + ".");
    area.removeExpired(cluster);
    return cluster.open(id);
  }

  private Map<String, String> jobDefaults() {
    return Stream.of(Settings.POLICY, Settings.ENTROPY_THRESHOLD)
        .collect(
            Collectors.toMap(
                Setting::key, setting -> configuration.get(setting.key(), setting.defaultText())));
  }

  private void stage(
      StagingDirectory staging, Configuration settings, Secret secret, ApplicationSpec spec)
      throws IOException {

    try (OutputStream out = staging.createFile(StagingDirectory.CONFIGURATION)) {
      withoutDefaults(settings).writeXml(out);
    }
    staging.fileSystem().mkdirs(staging.journal());
    Optional<String> keytab = context.setting(Settings.KEYTAB);
    if (keytab.isPresent()) {
      try (OutputStream out = staging.createFile(StagingDirectory.KEYTAB)) {
        Files.copy(java.nio.file.Path.of(keytab.get()), out);
      }
    }
    staging.writeSecret(secret);
    staging.writeSpec(spec);
  }

  /**
   * Containers take their defaults from the cluster's Hadoop, which may be newer than the client's.
   */
  private Configuration withoutDefaults(Configuration settings) {
    Configuration chosen = new Configuration(false);
    for (Map.Entry<String, String> property : settings) {
      String source = context.sourceOf(property.getKey()).orElse("");
      // Each node has its own.
      boolean ofThisHost =
          property.getKey().equals(YarnConfiguration.NM_BIND_HOST)
              && source.endsWith("yarn-site.xml");
      if (!source.endsWith("-default.xml") && !ofThisHost) {
        chosen.set(property.getKey(), property.getValue());
      }
    }
    return chosen;
  }

  private void describe(
      ApplicationSubmissionContext application, @Nullable JobSubmission job, @Nullable URI served) {
    String standing = served == null ? "standing application" : "serving " + served.getPath();
    String purpose = job == null ? standing : job.request().describe();
    application.setApplicationName(context.setting(Settings.NAME).orElse("Evenkeel " + purpose));
    application.setApplicationType(YarnCluster.APPLICATION_TYPE);
    application.setQueue(context.setting(Settings.QUEUE));
    try {
      application.setApplicationTags(Set.copyOf(context.setting(Settings.TAGS)));
    } catch (IllegalArgumentException e) {
      throw new BadInputException("YARN cannot take these --tags: " + e.getMessage(), e);
    }
    context.setting(Settings.NODE_LABEL).ifPresent(application::setNodeLabelExpression);
    Resource size = ContainerLimits.master(configuration);
    ResourceRequest master =
        ResourceRequest.newInstance(Priority.newInstance(0), ResourceRequest.ANY, size, 1);
    context.setting(Settings.MASTER_NODE_LABEL).ifPresent(master::setNodeLabelExpression);
    application.setAMContainerResourceRequests(List.of(master));
    application.setMaxAppAttempts(context.setting(Settings.MASTER_ATTEMPTS));
    application.setAttemptFailuresValidityInterval(FAILURE_VALIDITY_INTERVAL.toMillis());
    application.setKeepContainersAcrossApplicationAttempts(true);
    // Tokens that came from a launcher such as Oozie are still its own.
    application.setCancelTokensWhenComplete(
        System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION) == null);
  }

  private Credentials credentials(Secret secret, List<URI> roots) throws IOException {
    Credentials credentials = ContainerLaunch.credentialsToPassOn();
    secret.addTo(credentials);
    DelegationTokens tokens = new DelegationTokens(context);
    for (URI root : roots) {
      tokens.addTo(credentials, root);
    }
    tokens.addForLogs(credentials);
    return credentials;
  }
}
