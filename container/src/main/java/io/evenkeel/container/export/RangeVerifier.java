package io.evenkeel.container.export;

import io.evenkeel.common.Threads;
import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.export.Lister;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.export.StoredChecksum;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Fetches stored checksums and checks that the sources are unchanged, while ranges are sent. */
final class RangeVerifier implements Closeable {
  private static final int THREADS = 16;

  private final Lister lister;
  private final ChecksumClient checksums;
  private final ExecutorService threads = Threads.pool("checking", THREADS);

  RangeVerifier(Configuration configuration) {
    this.lister = new Lister(new FileSystems(configuration));
    this.checksums = new ChecksumClient(configuration);
  }

  Checks newChecks() {
    return new Checks();
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    checksums.close();
  }

  /** One request's ranges. Their pins are checked last, so that they cover the checksums too. */
  final class Checks {
    private final List<SourceFile> files = new ArrayList<>();
    private final List<CompletableFuture<?>> checksumLookups = new ArrayList<>();
    private final List<Function<Set<SourceFile>, SendReport.Result>> checks = new ArrayList<>();

    void sent(FileRange range, SourceReader source, Crc crc) {
      CompletableFuture<@Nullable StoredChecksum> checksum =
          CompletableFuture.<@Nullable StoredChecksum>supplyAsync(
              () -> range.checksum() ? checksums.of(range.file()) : null, threads);
      files.add(range.file());
      checksumLookups.add(checksum);
      checks.add(
          unchanged -> {
            try {
              if (!unchanged.contains(range.file())) {
                source.checkPin();
              }
              return new SendReport.Result(crc, checksum.join(), null);
            } catch (RangeFaultException e) {
              return e.result();
            }
          });
    }

    void failed(RangeFaultException fault) {
      checks.add(unchanged -> fault.result());
    }

    /** In the order of the ranges. */
    List<CompletableFuture<SendReport.Result>> results() {
      CompletableFuture<Set<SourceFile>> unchanged =
          CompletableFuture.allOf(checksumLookups.toArray(CompletableFuture<?>[]::new))
              .thenApplyAsync(nothing -> lister.findUnchanged(files), threads);
      return checks.stream().map(check -> unchanged.thenApplyAsync(check, threads)).toList();
    }
  }
}
