package io.evenkeel.client.api;

import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.cluster.JobReference;
import io.evenkeel.client.job.ClientConfiguration;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.ClientListener;
import io.evenkeel.client.job.ExportResult;
import io.evenkeel.common.hadoop.Compatibility;
import io.evenkeel.common.hadoop.SiteConfiguration;
import io.evenkeel.common.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Submits Evenkeel's jobs from a Java program.
 *
 * <pre>{@code
 * try (EvenkeelClient client = EvenkeelClient.onYarn(new Configuration())) {
 *   JobHandle job = client.submit(new MultiplySpec("/data/a.npy", "/data/b.npy", "/data/c.npy"));
 *   System.out.println(job.await().figures().get("rows") + " rows");
 * }
 * }</pre>
 *
 * <p>Settings such as {@code evenkeel.workers} and {@code evenkeel.queue} come from a copy of the
 * {@link Configuration}, and from {@code evenkeel-site.xml} on the classpath. The client acts as
 * Hadoop's current user, and logs its messages and warnings through SLF4J.
 *
 * <p>One thread at a time may use a client and its jobs' handles. Several jobs may run at once.
 */
public final class EvenkeelClient implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(EvenkeelClient.class);

  private final ClusterClient client;
  private final List<JobHandle> unreleased = new ArrayList<>();

  private EvenkeelClient(ClusterClient client) {
    this.client = client;
  }

  /** Returns a client that gives each job a YARN application of its own. */
  public static EvenkeelClient onYarn(Configuration configuration) throws IOException {
    return ExceptionTranslator.call(
        () -> new EvenkeelClient(new ClusterClient(context(configuration))));
  }

  /** Returns a client that runs its jobs on the warm workers of a standing application. */
  public static EvenkeelClient inApplication(Configuration configuration, String applicationId)
      throws IOException {
    ClusterClient client = onYarn(configuration).client;
    try {
      return ExceptionTranslator.call(
          () -> new EvenkeelClient(client.in(client.application(applicationId))));
    } catch (IOException e) {
      client.close();
      throw e;
    }
  }

  /** Returns a client that runs the scheduler and the workers in this JVM. */
  public static EvenkeelClient local(Configuration configuration) throws IOException {
    return ExceptionTranslator.call(
        () -> new EvenkeelClient(ClusterClient.local(context(configuration))));
  }

  /**
   * Checks a job's options and inputs, and submits it. On YARN it then goes on without this
   * program.
   *
   * @throws EvenkeelException if the job is refused
   */
  public JobHandle submit(JobSpec job) throws IOException {
    JobHandle handle = ExceptionTranslator.call(() -> job.submitTo(client));
    unreleased.add(handle);
    unreleased.removeIf(JobHandle::isReleased);
    return handle;
  }

  /**
   * Copies files to this machine. It returns when they are all there, because this JVM receives
   * them. If it fails or is interrupted, the same call later sends only what is missing.
   *
   * @throws EvenkeelException if the export is refused or fails
   */
  public JobInfo export(ExportSpec export) throws IOException {
    return ExceptionTranslator.call(
        () -> {
          ExportResult result = client.export(export.toOptions(client.context()), false, null);
          return new JobInfo(result.requireSuccess().job().status());
        });
  }

  /** Finds a job on YARN by its {@linkplain JobHandle#reference reference}. */
  public JobHandle find(String reference) throws IOException {
    return ExceptionTranslator.call(
        () -> new JobHandle(client.find(JobReference.parse(List.of(reference)))));
  }

  /**
   * Starts a standing application, and waits for its workers.
   *
   * @return its id, for {@link #inApplication} and {@link #stopApplication}
   */
  public String startApplication() throws IOException {
    return ExceptionTranslator.call(() -> client.start(null).id());
  }

  /** Ends an application, and cancels the jobs that are still running in it. */
  public void stopApplication(String applicationId) throws IOException {
    ExceptionTranslator.call(
        () -> {
          client.application(applicationId).stop();
          return applicationId;
        });
  }

  /** Closes its connections, and cancels the jobs in this JVM. Jobs on YARN go on. */
  @Override
  public void close() throws IOException {
    try (client) {
      for (JobHandle job : unreleased) {
        job.release();
      }
    }
  }

  private static ClientContext context(Configuration given) {
    Compatibility.requireSupportedHadoop();
    Configuration configuration = SiteConfiguration.withSiteFiles(given);
    configuration.addResource("evenkeel-site.xml");
    ClientConfiguration.checkAndComplete(configuration);
    ClientListener logger =
        new ClientListener() {
          @Override
          public void say(String message) {
            LOG.info("{}", message);
          }

          @Override
          public void warn(String message) {
            LOG.warn("{}", message);
          }

          @Override
          public void onPage(String address) {
            LOG.info("Watch it at {}", address);
          }
        };
    ClientConfiguration.warnOfUnknownKeys(configuration, logger);
    // A program that waits for one job does not ask about its others, and has not abandoned them.
    return new ClientContext(configuration, logger, Thread::interrupted)
        .withDefaults(Map.of(Settings.CLIENT_TIMEOUT.key(), "0"));
  }
}
