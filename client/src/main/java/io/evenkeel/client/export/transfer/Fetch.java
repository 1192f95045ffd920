package io.evenkeel.client.export.transfer;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.client.job.DataClient;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.export.SendRequest;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets what is still wanted of one lease from its worker, and accounts for it. */
final class Fetch {
  private static final Logger LOG = LoggerFactory.getLogger(Fetch.class);

  private final Lease lease;
  private final DataClient courier;
  private final Executor background;
  private final Tally tally;
  private long keptBytes;
  private @Nullable Failure failure;

  Fetch(Lease lease, DataClient courier, Executor background, Tally tally) {
    this.lease = lease;
    this.courier = courier;
    this.background = background;
    this.tally = tally;
  }

  /**
   * A fault of a file fails that file. Only one that another try could avoid is in the receipt.
   *
   * @throws BadInputException if the worker should share the destination and does not
   */
  LeaseResult run(List<Shipment.Item> wanted) {
    try {
      for (int from = 0; from < wanted.size(); from += SendRequest.MAX_RANGES) {
        fetch(wanted.subList(from, Math.min(wanted.size(), from + SendRequest.MAX_RANGES)));
      }
    } catch (IOException e) {
      failure = Failure.of(e);
    }
    return new LeaseResult(lease.id(), keptBytes, failure);
  }

  private void fetch(List<Shipment.Item> items) throws IOException {
    List<Receiver.Piece> pieces = new ArrayList<>();
    items.forEach(item -> prepare(item).ifPresent(pieces::add));
    List<SendReport.Result> results;
    try (Receiver receiver = new Receiver(pieces)) {
      courier.send(
          lease, new SendRequest(pieces.stream().map(piece -> piece.segment).toList()), receiver);
      results = receiver.results(pieces.size());
    } catch (IOException e) {
      pieces.forEach(piece -> piece.slot.unanswered());
      throw e;
    }
    for (int i = 0; i < pieces.size(); i++) {
      settle(pieces.get(i), results.get(i));
    }
  }

  private Optional<Receiver.Piece> prepare(Shipment.Item item) {
    Delivery delivery = item.delivery();
    SourceFile file = delivery.entry().file();
    Range range = item.range();
    boolean whole = range.length() == file.length();
    if (!whole && delivery.volunteerForChecksum()) {
      background.execute(() -> askEarly(delivery));
    }
    try {
      Landing.Slot slot = delivery.landing().slot(range);
      FileRange segment =
          new FileRange(file, range.from(), range.length(), whole, slot.placement());
      return Optional.of(new Receiver.Piece(delivery, segment, slot));
    } catch (IOException e) {
      delivery.failToWrite(Reasons.withFile(e));
      return Optional.empty();
    }
  }

  private void settle(Receiver.Piece piece, SendReport.Result result) throws IOException {
    Delivery delivery = piece.delivery;
    FileRange segment = piece.segment;
    if (piece.writeFailure != null) {
      delivery.failToWrite(Reasons.withFile(piece.writeFailure));
    } else if (isGood(
        delivery, new Range(segment.offset(), segment.offset() + segment.length()), result)) {
      boolean intact =
          segment.placement() == null
              ? result.crc().equals(piece.meter.value())
              : result.crc().length() == segment.length();
      if (intact) {
        keep(delivery, new Span(segment.offset(), result.crc()), piece.slot);
      } else {
        tryAgain(delivery, "its bytes were damaged on the way");
      }
    }
  }

  private void keep(Delivery delivery, Span span, Landing.Slot slot) throws IOException {
    // The early request for the checksum may be with a worker that will never answer.
    Range range = new Range(span.offset(), span.end());
    boolean kept =
        delivery.accept(span, slot)
            || (isGood(delivery, range, askForChecksum(delivery)) && delivery.accept(span, slot));
    if (kept) {
      keptBytes += span.crc().length();
      tally.add(Tally.Figure.BYTES, span.crc().length());
    } else if (!delivery.gaps(range).isEmpty()) {
      tryAgain(delivery, "its checksum did not come");
    }
  }

  /** Acts on a result's fault, or else on its checksum. */
  private boolean isGood(Delivery delivery, Range range, SendReport.Result result) {
    SendReport.Fault fault = result.fault();
    if (fault == null) {
      Optional.ofNullable(result.checksum()).ifPresent(delivery::learn);
      return true;
    }
    String reason = fault.reason();
    switch (fault.kind()) {
      case CHANGED -> delivery.fail(reason + elsewhere(delivery), false);
      case UNREADABLE -> delivery.fail(reason, true);
      case UNWRITABLE -> delivery.failToWrite(reason);
      case TRANSIENT -> {
        if (delivery.mayRetry(range)) {
          tryAgain(delivery, reason);
        } else {
          delivery.fail(reason, true);
        }
      }
      case NOT_SHARED -> {
        // A file that has failed has lost its part.
        if (!delivery.gaps(new Range(0, delivery.entry().length())).isEmpty()) {
          throw notShared(reason);
        }
      }
    }
    return false;
  }

  private void askEarly(Delivery delivery) {
    try {
      Optional.ofNullable(askForChecksum(delivery).checksum())
          .filter(checksum -> checksum.error() == null)
          .ifPresent(delivery::learn);
    } catch (IOException e) {
      LOG.debug("The last lease of {} will ask again", delivery.entry().path(), e);
    }
  }

  private SendReport.Result askForChecksum(Delivery delivery) throws IOException {
    FileRange nothing = new FileRange(delivery.entry().file(), 0, 0, true, null);
    try (Receiver receiver = new Receiver(List.of())) {
      courier.send(lease, new SendRequest(List.of(nothing)), receiver);
      return receiver.results(1).get(0);
    }
  }

  private void tryAgain(Delivery delivery, String reason) {
    String message = delivery.entry().file().display() + ": " + reason;
    failure = new Failure(Failure.Kind.TRANSIENT, message, null, null);
  }

  private String elsewhere(Delivery delivery) {
    return lease.address() != null && FileSystems.isLocal(delivery.entry().path())
        ? ", or the nodes do not mount it, in which case use --local"
        : "";
  }

  private BadInputException notShared(String reason) {
    URI address = lease.address();
    return new BadInputException(
        "The worker on "
            + (address == null ? "this machine" : address.getHost())
            + " does not see the same destination as this client ("
            + reason
            + "). --shared needs a directory that every node mounts at the same path, and that the"
            + " containers' account can reach. Without --shared, any directory will do.");
  }
}
