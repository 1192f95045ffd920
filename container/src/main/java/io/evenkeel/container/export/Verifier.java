package io.evenkeel.container.export;

import io.evenkeel.common.Threads;
import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.Lister;
import io.evenkeel.common.export.Segment;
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

/** Finds out, beside the sending, whether what was sent can be trusted. */
final class Verifier implements Closeable {
  private static final int THREADS = 16;

  private final Lister lister;
  private final StoredChecksums checksums;
  private final ExecutorService threads = Threads.pool("checking", THREADS);

  Verifier(Configuration configuration) {
    this.lister = new Lister(new FileSystems(configuration));
    this.checksums = new StoredChecksums(configuration);
  }

  Batch newBatch() {
    return new Batch();
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    checksums.close();
  }

  /** One request's segments. Their pins are checked last, so that they cover the checksums too. */
  final class Batch {
    private final List<SourceFile> files = new ArrayList<>();
    private final List<CompletableFuture<?>> lookUps = new ArrayList<>();
    private final List<Function<Set<SourceFile>, SendReport.Result>> verdicts = new ArrayList<>();

    void sent(Segment segment, SourceReader source, Crc crc) {
      CompletableFuture<@Nullable StoredChecksum> checksum =
          CompletableFuture.<@Nullable StoredChecksum>supplyAsync(
              () -> segment.checksum() ? checksums.of(segment.file()) : null, threads);
      files.add(segment.file());
      lookUps.add(checksum);
      verdicts.add(
          unchanged -> {
            try {
              if (!unchanged.contains(segment.file())) {
                source.checkPin();
              }
              return new SendReport.Result(crc, checksum.join(), null);
            } catch (FaultException e) {
              return e.result();
            }
          });
    }

    void failed(FaultException fault) {
      verdicts.add(unchanged -> fault.result());
    }

    /** In the order of the segments. */
    List<CompletableFuture<SendReport.Result>> results() {
      CompletableFuture<Set<SourceFile>> unchanged =
          CompletableFuture.allOf(lookUps.toArray(CompletableFuture<?>[]::new))
              .thenApplyAsync(nothing -> lister.knownUnchanged(files), threads);
      return verdicts.stream().map(verdict -> unchanged.thenApplyAsync(verdict, threads)).toList();
    }
  }
}
