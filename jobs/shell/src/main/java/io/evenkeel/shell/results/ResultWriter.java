package io.evenkeel.shell.results;

import io.evenkeel.common.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.fs.Syncable;
import org.jspecify.annotations.Nullable;

/** Makes results visible, for the run that has claimed their directory. */
public final class ResultWriter implements Closeable {
  /** A result, and the attempt whose files hold it. */
  public record Draft(String attemptId, Result result) {}

  private final ResultDirectory directory;
  private final Folder folder;
  private final String runId;
  private final Set<String> published;
  private @Nullable OutputStream log;

  public ResultWriter(ResultDirectory directory, String runId) throws IOException {
    this.directory = directory;
    this.folder = directory.folder();
    this.runId = runId;
    this.published = folder.list(".");
  }

  /** Files go before the log, so a crash between them costs only a rerun. Repeating it is safe. */
  public void publish(List<Draft> drafts) throws IOException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    for (Draft draft : drafts) {
      moveIntoPlace(draft);
      lines.writeBytes(Json.write(draft.result()));
      lines.write('\n');
    }
    // After a failure the log may end in half a line, so the next batch starts another.
    OutputStream out = log == null ? newLog() : log;
    log = null;
    lines.writeTo(out);
    if (out instanceof Syncable remote) {
      remote.hflush();
    }
    log = out;
  }

  @Override
  public void close() throws IOException {
    OutputStream out = log;
    log = null;
    if (out != null) {
      out.close();
    }
  }

  private void moveIntoPlace(Draft draft) throws IOException {
    String id = draft.result().id();
    String files = directory.attempt(runId, draft.attemptId());
    if (draft.result().filed() && !folder.exists(files)) {
      return;
    }
    if (published.remove(id) && folder.exists(id)) {
      folder.move(id, directory.attempt(runId, draft.attemptId() + "-replaced"));
    }
    if (draft.result().filed()) {
      folder.move(files, id);
      published.add(id);
    }
  }

  private OutputStream newLog() throws IOException {
    int number = folder.list(ResultDirectory.LOGS).size() + 1;
    return folder.create(String.format(Locale.ROOT, "%s/%06d", ResultDirectory.LOGS, number));
  }
}
