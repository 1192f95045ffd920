package io.evenkeel.transfer.server;

import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.source.Crc;
import io.evenkeel.transfer.source.Lister;
import io.evenkeel.transfer.source.SourceFile;
import io.evenkeel.transfer.source.StoredChecksum;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the stored checksums of one request's files while their ranges are sent. It checks last
 * that the files are unchanged, so that this covers the checksums too.
 */
final class RangeVerifier {
  private final Lister lister;
  private final ChecksumClient checksums;
  private final Executor threads;
  private final List<SourceFile> files = new ArrayList<>();
  private final List<CompletableFuture<?>> checksumLookups = new ArrayList<>();
  private final List<Function<Set<SourceFile>, SendReport.Result>> checks = new ArrayList<>();

  RangeVerifier(Lister lister, ChecksumClient checksums, Executor threads) {
    this.lister = lister;
    this.checksums = checksums;
    this.threads = threads;
  }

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
