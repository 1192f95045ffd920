package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.TokenStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Supplies an application with delegation tokens under Kerberos. With a keytab it gets new ones
 * halfway through the lifetime of the last. Only the master has the keytab, so workers cost the KDC
 * nothing.
 */
final class DelegationTokenManager {
  private static final Logger LOG = LoggerFactory.getLogger(DelegationTokenManager.class);
  private static final Duration MAX_WAIT = Duration.ofHours(6);
  private static final Duration RETRY = Duration.ofMinutes(1);
  private static final Duration MIN_WAIT = Duration.ofSeconds(1);

  private final Configuration configuration;
  private final StagingDirectory staging;
  private final TokenStore store;
  private final List<URI> initialFileSystems;
  private final Runnable notifyWorkers;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

  /** Only {@link #thread} uses it. */
  private final Set<URI> fileSystems;

  DelegationTokenManager(
      ContainerContext context, StagingDirectory staging, Runnable notifyWorkers) {
    this.configuration = context.configuration();
    this.staging = staging;
    this.store = new TokenStore(staging);
    this.initialFileSystems = context.spec().fileSystems();
    this.fileSystems = new LinkedHashSet<>(initialFileSystems);
    this.notifyWorkers = notifyWorkers;
  }

  /**
   * Loads the tokens that an earlier master was given, and begins to refresh if there is a keytab.
   */
  void start() throws IOException {
    if (!UserGroupInformation.isSecurityEnabled()) {
      return;
    }
    reload();
    Optional<byte[]> keytab = staging.read(StagingDirectory.KEYTAB);
    if (keytab.isPresent()) {
      Path file = Files.createTempFile("keytab", null);
      NamedFiles.write(file, keytab.get());
      thread.execute(() -> refresh(file));
    }
  }

  /** Completes once the tokens that a job's client has stored for these paths are in use. */
  CompletableFuture<Void> loadTokensFor(List<URI> paths) {
    List<URI> roots = TokenStore.rootsOf(paths);
    if (!UserGroupInformation.isSecurityEnabled() || initialFileSystems.containsAll(roots)) {
      return CompletableFuture.completedFuture(null);
    }
    return CompletableFuture.runAsync(
        () -> {
          fileSystems.addAll(roots);
          try {
            reload();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        thread);
  }

  private void refresh(Path keytab) {
    long waitMillis = MAX_WAIT.toMillis();
    for (URI root : fileSystems) {
      try {
        waitMillis =
            Math.min(waitMillis, (fetchAndStore(root, keytab) - System.currentTimeMillis()) / 2);
        reload();
      } catch (IOException | InterruptedException | RuntimeException e) {
        LOG.warn("Cannot get new tokens for {}: {}", root, Failure.causeOf(e));
        waitMillis = Math.min(waitMillis, RETRY.toMillis());
      }
    }
    waitMillis = Math.max(waitMillis, MIN_WAIT.toMillis());
    LOG.info("The next tokens are due in {}", Quantities.seconds(waitMillis / 1000.0));
    var unused = thread.schedule(() -> refresh(keytab), waitMillis, TimeUnit.MILLISECONDS);
  }

  /**
   * Returns when they expire. The login is kept apart from this process's user, because a
   * connection that a token has opened cannot get another.
   */
  private long fetchAndStore(URI root, Path keytab) throws IOException, InterruptedException {
    String principal = Settings.PRINCIPAL.in(configuration).orElseThrow();
    UserGroupInformation login =
        UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab.toString());
    Credentials fresh = new Credentials();
    PrivilegedExceptionAction<Long> fetch =
        () -> {
          try (FileSystem files = FileSystem.newInstance(root, configuration)) {
            files.addDelegationTokens(login.getShortUserName(), fresh);
          }
          long expiry = Long.MAX_VALUE;
          for (Token<?> token : fresh.getAllTokens()) {
            // Renewing is the only way to learn how long a token lasts.
            expiry = token.isManaged() ? Math.min(expiry, token.renew(configuration)) : expiry;
          }
          return expiry;
        };
    long expiry = login.doAs(fetch);
    store.put(root, fresh);
    return expiry;
  }

  private void reload() throws IOException {
    store.load();
    notifyWorkers.run();
  }
}
