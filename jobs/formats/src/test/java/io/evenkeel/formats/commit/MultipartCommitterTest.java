package io.evenkeel.formats.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.LocalDirectory;
import io.evenkeel.common.files.MultipartUploader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that are cut short. The sandbox tests the committer against an S3 server. */
class MultipartCommitterTest {
  private static final OutputFile FILE = file("result");
  private static final Map<String, OutputFile> FILES =
      new TreeMap<>(Map.of("part-0", file("first"), "part-1", file("second")));

  private final FileSystems fileSystems = new FileSystems(new Configuration(false));
  private Path root;

  @BeforeEach
  void makeWorkingDirectory(@TempDir Path directory) throws IOException {
    root = directory;
    Files.createDirectory(root.resolve("work"));
  }

  @Test
  void aRepeatedCommitAcceptsItsOwnFileAndSkipsThePrecondition() throws IOException {
    committer(false).commit(FILE, () -> {});
    committer(false)
        .commit(
            FILE,
            () -> {
              throw new IOException("The output has replaced an input");
            });

    assertThat(root.resolve("out")).hasContent("result");
    assertThat(committer(false).cleanUp()).isEmpty();
  }

  @Test
  void aRepeatedCommitFinishesItsOwnDirectory() throws IOException {
    assertThatIOException().isThrownBy(() -> failingAt("part-1", false).commit(FILES, () -> {}));
    committer(false).commit(FILES, () -> {});
    committer(false).commit(FILES, () -> {});

    assertThat(root.resolve("out/part-0")).hasContent("first");
    assertThat(root.resolve("out/part-1")).hasContent("second");
    assertThat(committer(false).isPartlyPublished()).isFalse();
  }

  @Test
  void aRepeatedCommitLeavesAFileThatHasAppearedMeanwhile() throws IOException {
    assertThatIOException().isThrownBy(() -> failingAt("out", false).commit(FILE, () -> {}));
    write("out", "another's file");

    assertThatThrownBy(() -> committer(false).commit(FILE, () -> {}))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(root.resolve("out")).hasContent("another's file");
    assertThat(Path.of(committer(false).cleanUp().orElseThrow())).hasContent("result");
  }

  @Test
  void aRepeatedCommitDeletesNoUnrelatedFile() throws IOException {
    assertThatIOException().isThrownBy(() -> failingAt("part-", true).commit(FILES, () -> {}));
    write("out/notes.txt", "notes");

    assertThatThrownBy(() -> committer(true).commit(FILES, () -> {}))
        .isInstanceOf(BadInputException.class);
    assertThatThrownBy(() -> committer(false).commit(FILES, () -> {}))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(root.resolve("out/notes.txt")).hasContent("notes");
  }

  @Test
  void aNewDirectoryWithSomeOfItsFilesIsKnownToBeIncomplete() throws IOException {
    assertThat(committer(true).isPartlyPublished()).isFalse();

    assertThatIOException().isThrownBy(() -> failingAt("part-1", true).commit(FILES, () -> {}));

    assertThat(committer(true).isPartlyPublished()).isTrue();
  }

  @Test
  void anEarlierFileReturnsIfTheDirectoryThatReplacesItFails() throws IOException {
    write("out", "earlier");
    assertThatIOException().isThrownBy(() -> failingAt("part-1", true).commit(FILES, () -> {}));

    assertThat(committer(true).isPartlyPublished()).isFalse();
    committer(true).cleanUp();

    assertThat(contents()).isEqualTo("out=earlier");
  }

  @Test
  void anEarlierDirectoryReturnsAfterAFailureAtAnyStep() throws IOException {
    failAtEachStep("cleanUp");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"repeat", "failedCleanUp"})
  void aReplacementOrItsCleanUpCanBeRepeatedFromAnyStep(String next) throws IOException {
    failAtEachStep(next);
  }

  /** A step is one call to the store, in the commit or in the clean-up of a commit that failed. */
  private void failAtEachStep(String next) throws IOException {
    String earlier = "out/_SUCCESS=done out/part-0=a out/part-7=b out/part-9/x=c";
    String later = "out/_SUCCESS= out/part-0=first out/part-1=second";
    Directory store = new LocalDirectory(root.toUri());
    for (int steps = 0; ; steps++) {
      store.delete("out");
      store.mkdirs("work");
      for (String file : earlier.split(" ", -1)) {
        write(file.replaceFirst("=.*", ""), file.replaceFirst(".*=", ""));
      }
      MultipartCommitter failing = committer(failingAfter(steps), path -> false, true);

      Throwable failure;
      if (next.equals("failedCleanUp")) {
        assertThatIOException().isThrownBy(() -> failingAt("part-1", true).commit(FILES, () -> {}));
        failure = catchThrowable(failing::cleanUp);
      } else {
        failure = catchThrowable(() -> failing.commit(FILES, () -> {}));
      }
      if (next.equals("repeat")) {
        committer(true).commit(FILES, () -> {});
      }
      committer(true).cleanUp();

      boolean replaced = next.equals("repeat") || (next.equals("cleanUp") && failure == null);
      assertThat(contents()).as("after %d steps", steps).isEqualTo(replaced ? later : earlier);
      if (failure == null) {
        assertThat(steps).isGreaterThan(20);
        return;
      }
      assertThat(failure).hasStackTraceContaining("The store is out of reach");
    }
  }

  @Test
  void halfOfADirectoryIsNotKeptAsTheResult() throws IOException {
    write("out", "taken");
    assertThatIOException().isThrownBy(() -> failingAt("part-1", false).commit(FILES, () -> {}));
    assertThat(root.resolve("work.result/part-0")).exists();

    assertThat(committer(false).cleanUp()).isEmpty();
    assertThat(root.resolve("work.result")).doesNotExist();
  }

  private static OutputFile file(String text) {
    return new OutputFile(text.getBytes(UTF_8), List.of());
  }

  private MultipartCommitter committer(boolean overwrite) {
    return committer(path -> false, overwrite);
  }

  private MultipartCommitter failingAt(String name, boolean overwrite) {
    return committer(path -> path.contains(name), overwrite);
  }

  private MultipartCommitter committer(Predicate<String> fails, boolean overwrite) {
    return committer(new LocalDirectory(root.toUri()), fails, overwrite);
  }

  private MultipartCommitter committer(
      Directory store, Predicate<String> fails, boolean overwrite) {
    return new MultipartCommitter(
        fileSystems, () -> new FakeUploader(fails), store, "work", "out", overwrite);
  }

  private Directory failingAfter(int calls) {
    Directory store = new LocalDirectory(root.toUri());
    AtomicInteger left = new AtomicInteger(calls);
    return (Directory)
        Proxy.newProxyInstance(
            Directory.class.getClassLoader(),
            new Class<?>[] {Directory.class},
            (proxy, method, arguments) -> {
              if (method.getExceptionTypes().length > 0 && left.getAndDecrement() <= 0) {
                throw new IOException("The store is out of reach");
              }
              return method.invoke(store, arguments);
            });
  }

  /** Every file in the store, hidden ones too. */
  private String contents() throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        found.add(root.relativize(file) + "=" + Files.readString(file));
      }
    }
    return String.join(" ", found);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  /** A receipt holds its part's text. It cannot complete the paths that it is told to fail. */
  private final class FakeUploader implements MultipartUploader {
    private final Predicate<String> fails;

    FakeUploader(Predicate<String> fails) {
      this.fails = fails;
    }

    @Override
    public String start(String path) {
      return path;
    }

    @Override
    public Receipt put(
        String path, String id, int number, boolean last, InputStream bytes, long length)
        throws IOException {
      return new Receipt(number, new String(bytes.readAllBytes(), UTF_8));
    }

    @Override
    public void complete(String path, String id, List<Receipt> parts) throws IOException {
      if (fails.test(path)) {
        throw new IOException("The store is out of reach");
      }
      write(path, (String) parts.get(0).handle());
    }

    @Override
    public void abort(String path, String id) {}

    @Override
    public void close() {}
  }
}
