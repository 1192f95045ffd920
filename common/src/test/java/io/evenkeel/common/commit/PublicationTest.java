package io.evenkeel.common.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both stores, on local files, where Hadoop's copies the parts. */
@ParameterizedClass
@ValueSource(strings = {"local", "hadoop"})
class PublicationTest {
  private final String kind;
  @TempDir Path directory;
  private Path hidden;
  private Path output;
  private Store store;
  private byte[] header = new byte[0];

  PublicationTest(String kind) {
    this.kind = kind;
  }

  @BeforeEach
  void start() throws IOException {
    hidden = directory.resolve(".parts");
    output = directory.resolve("c.npy");
    store =
        kind.equals("local")
            ? new LocalStore()
            : new HadoopStore(new FileSystems(new Configuration(false)).of(directory.toUri()));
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
      List<Part> parts = parts(words);
      try {
        commit(crashingAfter(crashes + 1), parts, true);
        crashed = false;
      } catch (CancellationException e) {
        assertThat(Files.readString(output)).isIn("earlier", whole);
      }
      commit(store, parts, true);
      assertThat(output).hasContent(whole);
      store.remove(hidden.toUri());
      assertThat(directory.toFile().list()).containsExactly("c.npy");
    }
    assertThat(crashes).isGreaterThan(5);
  }

  @Test
  void goesOnFromAJoinThatWasCutShort() throws IOException {
    List<Part> parts = parts("one two three four");
    store.join(parts.subList(0, 2));
    if (kind.equals("local")) {
      Files.writeString(hidden.resolve("one"), "th", StandardOpenOption.APPEND);
    } else {
      Files.writeString(hidden.resolve("one.joined"), "onetwoth");
    }
    commit(store, parts, false);
    assertThat(output).hasContent("onetwothreefour");
  }

  @ParameterizedTest
  @ValueSource(strings = {"one", "two", "three"})
  void refusesAShortOrMissingPart(String victim) throws IOException {
    List<Part> parts = parts("one two three");
    Files.writeString(hidden.resolve(victim), "x");
    assertThatThrownBy(() -> commit(store, parts, true)).hasMessageContainingAll(victim, "has 1");
    Files.delete(hidden.resolve(victim));
    assertThatThrownBy(() -> commit(store, parts, true)).hasMessageContainingAll(victim, "missing");
    assertThat(output).doesNotExist();
  }

  @Test
  void keepsAFileThatAppearedMeanwhile() throws IOException {
    List<Part> parts = parts("one two");
    Files.writeString(output, "theirs");
    assertThatThrownBy(() -> commit(store, parts, false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--overwrite");
    assertThat(output).hasContent("theirs");
  }

  private List<Part> parts(String words) throws IOException {
    store.makeDirectory(hidden.toUri(), 0);
    List<Part> parts = new ArrayList<>();
    for (String word :
        Pattern.compile(" ").splitAsStream(words).filter(w -> !w.isEmpty()).toList()) {
      parts.add(new Part(Files.writeString(hidden.resolve(word), word).toUri(), word.length()));
    }
    return parts;
  }

  private void commit(Store through, List<Part> parts, boolean overwrite) throws IOException {
    new Publication(through, hidden.toUri(), new Output(output.toUri(), overwrite))
        .commit(parts, header, () -> {});
  }

  private Store crashingAfter(int calls) {
    AtomicInteger left = new AtomicInteger(calls);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(store, arguments);
              if (left.decrementAndGet() == 0) {
                throw new CancellationException("The master died");
              }
              return result;
            });
  }
}
