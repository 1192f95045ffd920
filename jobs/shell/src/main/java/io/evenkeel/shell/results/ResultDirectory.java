package io.evenkeel.shell.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.ShellCommand;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the results of a task file are kept, from one run to the next.
 *
 * <pre>
 * index.tsv                           a row for each command of the latest run
 * ID/stdout, stderr, status           a command's latest result
 * .evenkeel/format-1                  marks the directory as ours, and gives its version
 * .evenkeel/logs/N                    every result so far, as lines of JSON
 * .evenkeel/runs/RUN/owner@WHO        the claim of a run that is under way
 * .evenkeel/runs/RUN/remote           the URI of the directory that its results are fetched from
 * .evenkeel/runs/RUN/reserve          room for its last log entries and its index
 * .evenkeel/runs/RUN/file-N           what it ships
 * .evenkeel/runs/RUN/ATTEMPT/         a result that has not been accepted yet
 * </pre>
 */
public final class ResultDirectory {
  public static final String INDEX = "index.tsv";
  public static final String STDOUT = "stdout";
  public static final String STDERR = "stderr";

  static final String STATUS = "status";
  static final String HIDDEN = ".evenkeel";
  static final String LOGS = HIDDEN + "/logs";
  private static final String RUNS = HIDDEN + "/runs";
  private static final String FORMAT = "format-1";
  private static final String REMOTE = "remote";
  private static final String RESERVE = "reserve";
  private static final int RESERVE_BYTES = 256 << 10;
  private static final String OWNER = "owner@";

  /** Gives the content of {@link #STDOUT} or {@link #STDERR}. */
  public interface CommandOutput {
    InputStream open(String name) throws IOException;
  }

  private final Directory files;

  public ResultDirectory(FileSystems fileSystems, URI uri) throws IOException {
    this(Directory.at(fileSystems, uri));
  }

  ResultDirectory(Directory files) {
    this.files = files;
  }

  public URI uri() {
    return files.uri();
  }

  public Directory files() {
    return files;
  }

  /** Whether any run has used it. */
  public boolean exists() throws IOException {
    return files.isDirectory(".") && files.exists(HIDDEN + "/" + FORMAT);
  }

  /** Refuses a directory that holds somebody else's files, and writes nothing. */
  public void checkIsOurs() throws IOException {
    Set<String> hidden = files.list(HIDDEN);
    if (hidden.contains(FORMAT)) {
      return;
    }
    if (hidden.stream().anyMatch(name -> name.startsWith("format-"))) {
      throw new BadInputException(
          this
              + " has the format of another release. Use that release, or choose another"
              + " --results.");
    }
    if (!hidden.isEmpty() || !Set.of(HIDDEN).containsAll(files.list("."))) {
      throw new BadInputException(
          this
              + " holds files that are not results of run. Name a new or empty directory with"
              + " --results.");
    }
  }

  public LatestResults results() throws IOException {
    return LatestResults.of(this);
  }

  /**
   * Files are expensive for a NameNode, so there a command that succeeds without output gets none.
   */
  public static boolean needsDirectory(URI uri, ExitStatus exit, long outputBytes) {
    return FileSystems.isLocal(uri) || !exit.succeeded() || outputBytes > 0;
  }

  /** Stores an attempt's files where a {@link ResultWriter} will look for them. */
  public void writeAttempt(String runId, String attemptId, ExitStatus exit, CommandOutput streams)
      throws IOException {
    String attempt = attempt(runId, attemptId);
    for (String name : List.of(STDOUT, STDERR)) {
      try (InputStream in = streams.open(name);
          OutputStream out = files.createReplicated(attempt + "/" + name)) {
        in.transferTo(out);
      }
    }
    try (OutputStream out = files.createReplicated(attempt + "/" + STATUS)) {
      out.write((exit.status() + "\n").getBytes(UTF_8));
    }
  }

  /** The path of a run's copy of a shipped file. */
  public String shipped(String runId, int number) {
    return run(runId) + "/file-" + number;
  }

  /** The runs that have a claim here, or have left something behind. */
  public Set<String> runs() throws IOException {
    return files.list(RUNS);
  }

  /** Who has the run's claim, if it still has one. */
  public Optional<String> owner(String runId) throws IOException {
    return files.list(run(runId)).stream()
        .filter(name -> name.startsWith(OWNER))
        .map(name -> name.substring(OWNER.length()))
        .findFirst();
  }

  /** Does not exclude anyone by itself: the caller must then look for other claims. */
  public void claim(String runId, String owner) throws IOException {
    if (!files.exists(HIDDEN + "/" + FORMAT)) {
      files.createReplicated(HIDDEN + "/" + FORMAT).close();
      files.sync(List.of(HIDDEN));
    }
    files.createReplicated(run(runId) + "/" + OWNER + owner).close();
  }

  /**
   * Sets room aside on a local disk, so that a run which fills it can still log what it has done.
   */
  public void reserveRoom(String runId) throws IOException {
    if (FileSystems.isLocal(uri())) {
      try (OutputStream out = files.create(run(runId) + "/" + RESERVE)) {
        out.write(new byte[RESERVE_BYTES]);
      } catch (IOException noRoom) {
        // A small run may still fit. If not, writing its results will say why.
        freeReservedRoom(runId);
      }
    }
  }

  public void freeReservedRoom(String runId) throws IOException {
    if (FileSystems.isLocal(uri())) {
      files.delete(run(runId) + "/" + RESERVE);
    }
  }

  /** A claim that has been released meanwhile stays released. */
  public void passClaim(String runId, String from, String to) throws IOException {
    String prefix = run(runId) + "/" + OWNER;
    try {
      files.rename(prefix + from, prefix + to, true);
    } catch (IOException e) {
      if (files.exists(prefix + from)) {
        throw e;
      }
    }
  }

  /** Notes where a run's workers write, so that any later run can fetch what this one does not. */
  public void setRemote(String runId, URI remote) throws IOException {
    String temporary = run(runId) + "/" + REMOTE + ".tmp";
    try (OutputStream out = files.create(temporary)) {
      out.write(remote.toString().getBytes(UTF_8));
    }
    files.sync(List.of(temporary));
    files.rename(temporary, run(runId) + "/" + REMOTE, true);
  }

  public Optional<URI> remote(String runId) throws IOException {
    String path = run(runId) + "/" + REMOTE;
    if (!files.exists(path)) {
      return Optional.empty();
    }
    try (InputStream in = files.open(path)) {
      return Optional.of(URI.create(new String(in.readAllBytes(), UTF_8)));
    }
  }

  /** Removes an attempt's files, unless they have been published. */
  public void discardAttempt(String runId, String attemptId) throws IOException {
    files.delete(attempt(runId, attemptId));
  }

  /** Removes a run's claim and its hidden files. */
  public void release(String runId) throws IOException {
    files.delete(run(runId));
  }

  /** Brings the index up to date if the run still has its claim, and releases that. */
  public void finish(String runId, List<ShellCommand> commands) throws IOException {
    try {
      if (owner(runId).isPresent()) {
        writeIndex(runId, commands);
      }
    } catch (IOException e) {
      if (!FullDisk.isCauseOf(e)) {
        throw e;
      }
      // What the run leaves behind would keep the disk full, and an old index would mislead.
      try (Closeable claim = () -> release(runId)) {
        files.delete(INDEX);
        throw e;
      }
    }
    release(runId);
  }

  public void writeIndex(String runId, List<ShellCommand> commands) throws IOException {
    LatestResults results = results();
    String temporary = run(runId) + "/" + INDEX;
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(files.createReplicated(temporary), UTF_8))) {
      out.write("line\tid\tstate\tstatus\ttries\tseconds\thost\tcommand\n");
      for (ShellCommand command : commands) {
        out.write(row(command, results.get(command.id())));
      }
    }
    files.sync(List.of(temporary));
    files.rename(temporary, INDEX, true);
    files.sync(List.of("."));
  }

  /** The path of a run's claim and hidden files. */
  public String run(String runId) {
    return RUNS + "/" + runId;
  }

  @Override
  public String toString() {
    return FileSystems.display(uri());
  }

  String attempt(String runId, String attemptId) {
    return run(runId) + "/" + attemptId;
  }

  private static String row(ShellCommand command, @Nullable CommandResult result) {
    String outcome = "unfinished\t-\t-\t-\t-";
    if (result != null) {
      ExitStatus exit = result.exit();
      outcome =
          String.format(
              Locale.ROOT,
              "%s\t%d\t%d\t%.3f\t%s",
              exit.succeeded() ? "succeeded" : exit.timedOut() ? "timed-out" : "failed",
              exit.status(),
              exit.tries(),
              exit.seconds(),
              exit.host());
    }
    String text = command.text().replace("\\", "\\\\").replace("\t", "\\t");
    return command.line() + "\t" + command.id() + "\t" + outcome + "\t" + text + "\n";
  }
}
