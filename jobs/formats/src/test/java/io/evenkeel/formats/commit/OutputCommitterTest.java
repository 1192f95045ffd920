package io.evenkeel.formats.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.HadoopDirectory;
import io.evenkeel.common.files.LocalDirectory;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both kinds of directory, on local files, where Hadoop's copies the parts. */
@ParameterizedClass
@ValueSource(strings = {"local", "hadoop"})
class OutputCommitterTest {
  private static final String EARLIER = "part-7=earlier";
  private static final String LATER = "_SUCCESS= part-0=<onetwo> part-1=three";

  private final String kind;
  @TempDir Path directory;
  private Path hidden;
  private Path output;
  private Directory parent;
  private byte[] header = new byte[0];

  OutputCommitterTest(String kind) {
    this.kind = kind;
  }

  @BeforeEach
  void start() throws IOException {
    hidden = directory.resolve(".parts");
    output = directory.resolve("c.npy");
    parent =
        kind.equals("local")
            ? new LocalDirectory(directory.toUri())
            : new HadoopDirectory(
                new FileSystems(new Configuration(false)).of(directory.toUri()), directory.toUri());
  }

  @ParameterizedTest
  @CsvSource({
    "head,'',head",
    "'','',''",
    "'',one,one",
    "'',one two three,onetwothree",
    "head,one two,headonetwo"
  })
  void isSafeToRepeatAfterACrashAtAnyStep(String head, String words, String whole)
      throws IOException {
    header = head.getBytes(UTF_8);
    int crashes = 0;
    for (boolean crashed = true; crashed; crashes++) {
      Files.writeString(output, "earlier");
      List<PartFile> parts = parts(words);
      try {
        commit(crashingAfter(crashes + 1), parts, true);
        crashed = false;
      } catch (CancellationException e) {
        assertThat(Files.readString(output)).isIn("earlier", whole);
      }
      commit(parent, parts, true);
      assertThat(output).hasContent(whole);
      parent.delete(".parts");
      assertThat(directory.toFile().list()).containsExactly("c.npy");
    }
    assertThat(crashes).isGreaterThan(5);
  }

  /** The stale one has found no header, and wakes after each step of its successor in turn. */
  @Test
  void aStaleMasterThatWakesWithinItsCommitDamagesNothing() throws IOException {
    header = "head".getBytes(UTF_8);
    for (int wakesAfter = 1; ; wakesAfter++) {
      Files.deleteIfExists(output);
      parent.delete(".parts");
      List<PartFile> parts = parts("one two");
      CompletableFuture<Void> paused = new CompletableFuture<>();
      CompletableFuture<Void> woken = new CompletableFuture<>();
      Directory pausing =
          observed(
              (method, arguments) -> {
                if (arguments.contains(".parts/_header") && paused.complete(null)) {
                  woken.join();
                }
              });
      FutureTask<Boolean> stale =
          new FutureTask<>(
              () -> {
                commit(pausing, parts, true);
                return true;
              });
      Thread thread = new Thread(stale);
      thread.start();
      paused.join();
      AtomicInteger left = new AtomicInteger(wakesAfter);
      Runnable wake =
          () -> {
            woken.complete(null);
            assertThatCode(thread::join).doesNotThrowAnyException();
          };
      Directory waking =
          observed(
              (method, arguments) -> {
                if (left.decrementAndGet() == 0) {
                  wake.run();
                }
              });

      Throwable refusal = catchThrowable(() -> commit(waking, parts, true));
      wake.run();

      assertThat(output).as("woken after %d: %s", wakesAfter, refusal).hasContent("headonetwo");
      if (left.get() > 0) {
        return;
      }
    }
  }

  @Test
  void keepsAWholeOutputWhoseNameHasBeenTaken() throws IOException {
    List<PartFile> parts = parts("one two");
    Files.writeString(output, "another's");
    OutputCommitter committer = new OutputCommitter(parent, ".parts", "c.npy", false);
    assertThatThrownBy(() -> committer.commit(new OutputFile(header, parts), () -> {}))
        .isInstanceOf(IOException.class);

    Path kept = Path.of(committer.cleanUp().orElseThrow().getPath());

    assertThat(kept).hasContent("onetwo");
    assertThat(output).hasContent("another's");
    assertThat(hidden).doesNotExist();
    assertThat(committer.cleanUp()).isPresent();
  }

  @Test
  void keepsNothingOnceItHasCommittedOrAnInputHasChanged() throws IOException {
    List<PartFile> parts = parts("one two");
    OutputCommitter committer = new OutputCommitter(parent, ".parts", "c.npy", false);
    OutputCommitter.Precondition changed =
        () -> {
          throw new JobFailedException("The input changed");
        };
    assertThatThrownBy(() -> committer.commit(new OutputFile(header, parts), changed))
        .hasMessage("The input changed");
    assertThat(committer.cleanUp()).isEmpty();
    assertThat(directory).isEmptyDirectory();

    committer.commit(new OutputFile(header, parts("one two")), () -> {});
    assertThat(committer.cleanUp()).isEmpty();
    assertThat(directory.toFile().list()).containsExactly("c.npy");
  }

  @Test
  void goesOnFromAHeaderThatWasCutShort() throws IOException {
    header = "head".getBytes(UTF_8);
    List<PartFile> parts = parts("one two");
    Files.writeString(hidden.resolve("_header"), "he");
    commit(parent, parts, false);
    assertThat(output).hasContent("headonetwo");
  }

  @Test
  void goesOnFromAJoinThatWasCutShort() throws IOException {
    List<PartFile> parts = parts("one two three four");
    parent.concat(".parts/one", 3, List.of(".parts/two"));
    if (kind.equals("local")) {
      Files.writeString(hidden.resolve("one"), "th", StandardOpenOption.APPEND);
    } else {
      Files.writeString(hidden.resolve("one.joined"), "onetwoth");
    }
    commit(parent, parts, false);
    assertThat(output).hasContent("onetwothreefour");
  }

  @ParameterizedTest
  @ValueSource(strings = {"one", "two", "three"})
  void refusesAShortOrMissingPart(String victim) throws IOException {
    List<PartFile> parts = parts("one two three");
    Files.writeString(hidden.resolve(victim), "x");
    assertThatThrownBy(() -> commit(parent, parts, true)).hasMessageContainingAll(victim, "has 1");
    Files.delete(hidden.resolve(victim));
    assertThatThrownBy(() -> commit(parent, parts, true))
        .hasMessageContainingAll(victim, "missing");
    assertThat(output).doesNotExist();
  }

  @Test
  void forcesTheOutputBeforeItsRenameAndItsDirectoryAfter() throws IOException {
    List<String> calls = new ArrayList<>();
    Directory recording =
        observed(
            (method, arguments) -> {
              if (method.equals("sync") || arguments.contains("c.npy")) {
                calls.add(method + " " + arguments.get(0));
              }
            });

    commit(recording, parts("one two"), false);

    assertThat(calls).containsExactly("sync [.parts/one]", "rename .parts/one", "sync [.]");
  }

  @Test
  void keepsAFileThatAppearedMeanwhile() throws IOException {
    List<PartFile> parts = parts("one two");
    Files.writeString(output, "theirs");
    assertThatThrownBy(() -> commit(parent, parts, false))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(output).hasContent("theirs");
  }

  @Test
  void writesAFooterAndIsSafeToRepeat() throws IOException {
    for (int calls = 1; ; calls += stride()) {
      OutputFile file = new OutputFile(header, parts("one two"), "foot".getBytes(UTF_8));
      OutputCommitter crashing = new OutputCommitter(crashingAfter(calls), ".parts", "c.npy", true);
      Throwable crash = catchThrowable(() -> crashing.commit(file, () -> {}));
      committer(parent).commit(file, () -> {});

      assertThat(output).hasContent("onetwofoot");
      parent.delete(".parts");
      if (crash == null) {
        return;
      }
    }
  }

  /** The earlier directory is also an input, which must be in its place for the precondition. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void replacesADirectoryOrKeepsItAfterACrashAtAnyStep(boolean repeated) throws IOException {
    OutputCommitter.Precondition inputIsThere = () -> assertThat(contents()).isEqualTo(EARLIER);
    for (int calls = 1; ; calls += stride()) {
      Map<String, OutputFile> files = filesOverAnEarlierDirectory();
      OutputCommitter crashing = committer(crashingAfter(calls));
      Throwable crash = catchThrowable(() -> crashing.commit(files, inputIsThere));
      assertThat(contents()).isIn(EARLIER, "", LATER);

      if (repeated) {
        committer(parent).commit(files, inputIsThere);
        assertThat(committer(parent).cleanUp()).isEmpty();
        assertThat(contents()).isEqualTo(LATER);

      } else {
        committer(parent).cleanUp();
        assertThat(contents()).isIn(EARLIER, LATER);
      }
      assertThat(output.resolve(".evenkeel-replaced")).doesNotExist();
      if (crash == null) {
        assertThat(calls).isGreaterThan(20);
        return;
      }
      assertThat(crash).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void aStaleMasterLeavesItsSuccessorsDirectoryInPlace() throws IOException {
    for (int calls = 1; ; calls += stride()) {
      Map<String, OutputFile> files = filesOverAnEarlierDirectory();
      parent.delete("c.npy");
      AtomicInteger left = new AtomicInteger(calls);
      Directory overtaken =
          observed(
              (method, arguments) -> {
                if (left.decrementAndGet() == 0) {
                  assertThatCode(() -> committer(parent).commit(files, () -> {}))
                      .doesNotThrowAnyException();
                }
              });
      Throwable refusal = catchThrowable(() -> committer(overtaken).commit(files, () -> {}));

      assertThat(contents()).as("overtaken after %d: %s", calls, refusal).isEqualTo(LATER);
      if (left.get() > 0) {
        return;
      }
    }
  }

  @Test
  void replacesNoDirectoryThatHoldsOtherThings() throws IOException {
    Map<String, OutputFile> files = filesOverAnEarlierDirectory();
    Files.writeString(output.resolve("thesis.tex"), "years");

    assertThatThrownBy(() -> committer(parent).commit(files, () -> {}))
        .hasMessageContaining("holds thesis.tex");
    assertThat(committer(parent).cleanUp()).isPresent();
    assertThat(contents()).isEqualTo(EARLIER + " thesis.tex=years");
  }

  /** Hadoop's local file system starts a process for each new file, so it tries fewer steps. */
  private int stride() {
    return kind.equals("local") ? 1 : 13;
  }

  private OutputCommitter committer(Directory through) {
    return new OutputCommitter(through, ".parts", "c.npy", true);
  }

  private Map<String, OutputFile> filesOverAnEarlierDirectory() throws IOException {
    for (String name : parent.list(".")) {
      parent.delete(name);
    }
    Files.writeString(Files.createDirectory(output).resolve("part-7"), "earlier");
    byte[] open = "<".getBytes(UTF_8);
    byte[] close = ">".getBytes(UTF_8);
    return new TreeMap<>(
        Map.of(
            "part-0",
            new OutputFile(open, parts("one two"), close),
            "part-1",
            new OutputFile(new byte[0], parts("three"))));
  }

  /** What a reader of the output directory sees. */
  private String contents() throws IOException {
    List<String> files = new ArrayList<>();
    for (String name : parent.list("c.npy")) {
      if (!name.startsWith(".")) {
        files.add(name + "=" + Files.readString(output.resolve(name)));
      }
    }
    return String.join(" ", files);
  }

  private List<PartFile> parts(String words) throws IOException {
    parent.mkdirs(".parts");
    List<PartFile> parts = new ArrayList<>();
    for (String word :
        Pattern.compile(" ").splitAsStream(words).filter(w -> !w.isEmpty()).toList()) {
      Files.writeString(hidden.resolve(word), word);
      parts.add(new PartFile(word, word.length()));
    }
    return parts;
  }

  private void commit(Directory through, List<PartFile> parts, boolean overwrite)
      throws IOException {
    new OutputCommitter(through, ".parts", "c.npy", overwrite)
        .commit(new OutputFile(header, parts), () -> {});
  }

  private Directory crashingAfter(int calls) {
    AtomicInteger left = new AtomicInteger(calls);
    return observed(
        (method, arguments) -> {
          if (left.decrementAndGet() == 0) {
            throw new CancellationException("The master died");
          }
        });
  }

  private Directory observed(BiConsumer<String, List<Object>> afterCall) {
    return (Directory)
        Proxy.newProxyInstance(
            Directory.class.getClassLoader(),
            new Class<?>[] {Directory.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(parent, arguments);
              afterCall.accept(method.getName(), List.of(arguments));
              return result;
            });
  }
}
