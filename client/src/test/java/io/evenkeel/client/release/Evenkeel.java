package io.evenkeel.client.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.client.Main;
import io.evenkeel.client.cli.Interruption;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.stream.Stream;

/** One run of the command line in this JVM. No other class of this package names the product's. */
record Evenkeel(int status, String stdout, String stderr) {
  static Evenkeel run(Object... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            Stream.of(words).map(Object::toString).toArray(String[]::new),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            new Interruption());
    return new Evenkeel(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  Evenkeel exits(int expected) {
    assertThat(status).as("%s", this).isEqualTo(expected);
    return this;
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(stdout);
  }
}
