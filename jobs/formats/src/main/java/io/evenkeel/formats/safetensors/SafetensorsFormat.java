package io.evenkeel.formats.safetensors;

import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.array.NamedArrays;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hugging Face's safetensors: the length of a JSON header, that header, and the tensors' bytes. */
public final class SafetensorsFormat implements FileFormat {
  private static final String EXTENSION = ".safetensors";

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return ArraySource.DESCRIPTORS;
  }

  /** There is no magic, but a short length before the header's brace is as good. */
  @Override
  public Optional<Source> probe(Input input) throws IOException {
    if (!input.hasExtension(EXTENSION) && !input.hasAt(Integer.BYTES, "\0\0\0\0{\"")) {
      return Optional.empty();
    }
    return Optional.of(
        NamedArrays.source(input, file -> new TensorFile(input.fileSystems(), file)));
  }
}
