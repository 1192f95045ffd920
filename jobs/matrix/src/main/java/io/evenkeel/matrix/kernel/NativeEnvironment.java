package io.evenkeel.matrix.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Overrides variables in the C library's environment until it is closed. OpenBLAS takes settings
 * only from there, as it loads, and Java has no {@code setenv}.
 */
final class NativeEnvironment implements AutoCloseable {
  private final PointerPointer<Pointer> variable;
  private final PointerPointer<Pointer> original;

  /** Takes entries such as {@code NAME=value}. */
  NativeEnvironment(List<String> overrides) {
    variable = new PointerPointer<>(requireNonNull(Loader.addressof("environ"), "environ"));
    original = new PointerPointer<>(variable.get(0));

    // getenv takes the first match. Nothing is freed, since another thread may be reading it.
    List<Pointer> entries = new ArrayList<>();
    for (String override : overrides) {
      byte[] text = override.getBytes(UTF_8);
      entries.add(new BytePointer(Pointer.calloc(text.length + 1L, 1)).put(text));
    }
    for (long i = 0; original.get(i) != null; i++) {
      entries.add(original.get(i));
    }
    PointerPointer<Pointer> replacement =
        new PointerPointer<>(Pointer.calloc(entries.size() + 1L, Long.BYTES));
    for (int i = 0; i < entries.size(); i++) {
      replacement.put(i, entries.get(i));
    }
    variable.put(0, replacement);
  }

  @Override
  public void close() {
    variable.put(0, original);
  }
}
