package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Note;
import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.client.export.transfer.Delivery;
import io.evenkeel.client.export.transfer.Landing;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.job.Range;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A target on its way: it gives each member a place in the part, and records what arrives. */
final class Draft {
  /** The last steps of a target, which are the same for all of an export's. */
  interface Publisher {
    /** Gives a finished file its attributes. */
    void dress(Target target, Path file) throws IOException;

    void rename(Path file, Target target, boolean replaces) throws IOException;
  }

  private final Target target;
  private final Part part;
  private final boolean replaces;
  private final Committer committer;
  private final Publisher publisher;

  /** One for each member so far. */
  private final List<Supplier<Crc>> crcs = new ArrayList<>();

  Draft(Target target, Part part, boolean replaces, Committer committer, Publisher publisher) {
    this.target = target;
    this.part = part;
    this.replaces = replaces;
    this.committer = committer;
    this.publisher = publisher;
  }

  /** Sends what the members lack. */
  void begin(Salvaged salvaged, Backlog backlog, Tally tally) throws InterruptedIOException {
    long offset = 0;
    for (Entry member : target.members()) {
      List<Span> present = salvaged.within(offset, member.length());
      Crc crc = present.stream().map(Span::crc).reduce(Crc.EMPTY, Crc::followedBy);
      if (!present.isEmpty() && crc.length() == member.length()) {
        crcs.add(() -> crc);
        tally.add(Tally.Figure.SKIPPED, 1);
      } else {
        Delivery delivery = new Delivery(member, present, new Place(offset), tally);
        crcs.add(delivery::crc);
        backlog.add(delivery);
      }
      offset += member.length();
    }
  }

  int depth() {
    return target.path().endsWith(Markers.NAME) ? target.path().getNameCount() : Integer.MAX_VALUE;
  }

  /** Gives a target that was held back its name. */
  CompletableFuture<Void> release() {
    CompletableFuture<Void> named = new CompletableFuture<>();
    committer.submit(
        new Naming(
            () -> named.complete(null),
            reason ->
                named.completeExceptionally(
                    new JobFailedException(
                        "Cannot write " + target.display() + ": " + reason + "."))));
    return named;
  }

  /** One member's place in the part. */
  private final class Place implements Landing {
    private final long base;

    Place(long base) {
      this.base = base;
    }

    @Override
    public Slot slot(Range range) throws IOException {
      return new FileSlot(base, base + range.from(), part.placement(base + range.from()));
    }

    @Override
    public void abandon(boolean sound) {
      // The other members of a merged file are still being written.
      if (!sound && target.members().size() == 1) {
        part.discard();
      }
    }

    @Override
    public void arrivedEmpty(Delivery delivery) {
      if (target.held()) {
        delivery.succeed();
      } else {
        committer.submit(new Naming(delivery::succeed, delivery::failToWrite));
      }
    }
  }

  private final class FileSlot implements Landing.Slot {
    private final long base;
    private final FileRange.@Nullable Placement placement;
    private long position;
    private @Nullable FileChannel file;

    FileSlot(long base, long position, FileRange.@Nullable Placement placement) {
      this.base = base;
      this.position = position;
      this.placement = placement;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
      if (file == null) {
        file = part.open();
      }
      while (bytes.hasRemaining()) {
        position += file.write(bytes, position);
      }
    }

    @Override
    public FileRange.@Nullable Placement placement() {
      return placement;
    }

    @Override
    public void unanswered() {
      part.unanswered();
    }

    @Override
    public void keep(Delivery delivery, Span span, boolean last) {
      committer.submit(
          last && !target.held()
              ? new Naming(delivery::succeed, delivery::failToWrite)
              : new Recording(delivery, span.shifted(base), last));
    }

    @Override
    public void close() throws IOException {
      if (file != null) {
        file.close();
      }
    }
  }

  private final class Recording implements Committer.Step {
    private final Delivery delivery;
    private final Span span;
    private final boolean last;

    Recording(Delivery delivery, Span span, boolean last) {
      this.delivery = delivery;
      this.span = span;
      this.last = last;
    }

    @Override
    public Part part() {
      return part;
    }

    @Override
    public Note note() {
      return new Note.Written(target.identity(), part.name(), span, last);
    }

    @Override
    public void done() {
      if (last) {
        delivery.succeed();
      }
    }

    @Override
    public void failed(String reason) {
      delivery.failToWrite(reason);
    }
  }

  private final class Naming implements Committer.Step {
    private final Runnable succeeded;
    private final Consumer<String> failed;

    Naming(Runnable succeeded, Consumer<String> failed) {
      this.succeeded = succeeded;
      this.failed = failed;
    }

    @Override
    public Part part() {
      return part;
    }

    @Override
    public Note note() throws IOException {
      Path file =
          part.seal(() -> crcs.stream().map(Supplier::get).reduce(Crc.EMPTY, Crc::followedBy));
      publisher.dress(target, file);
      return new Note.Finished(target.identity(), LocalFiles.stamp(file));
    }

    @Override
    public void done() throws IOException {
      publisher.rename(part.path(), target, replaces);
      succeeded.run();
    }

    @Override
    public void failed(String reason) {
      failed.accept(reason);
    }
  }
}
