package io.evenkeel.formats.npz;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.array.NamedArrays;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code numpy.savez} and {@code scipy.sparse.save_npz} write: a zip of {@code .npy} files.
 */
public final class NpzFormat implements FileFormat {
  private static final String EXTENSION = ".npz";

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    Map<String, Class<?>> descriptors = new HashMap<>(ArraySource.DESCRIPTORS);
    descriptors.put("scipy", ScipySource.class);
    descriptors.put("scipyPart", ScipySplit.class);
    return descriptors;
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    if (!input.startsWith("PK\3\4") && !input.hasExtension(EXTENSION)) {
      return Optional.empty();
    }
    FileSystems fileSystems = input.fileSystems();
    if (!new NpzArchive(fileSystems, input.firstPart()).isSparse()) {
      return Optional.of(NamedArrays.source(input, file -> dense(fileSystems, file)));
    }
    List<ScipySplit> parts = new ArrayList<>();
    long rows = 0;
    for (PinnedFile file : input.parts()) {
      ScipySplit part = new NpzArchive(fileSystems, file).sparse(rows);
      parts.add(part);
      rows += part.shape().rows();
    }
    return Optional.of(new ScipySource(input.name(), parts));
  }

  private static NpzArchive dense(FileSystems fileSystems, PinnedFile file) throws IOException {
    NpzArchive archive = new NpzArchive(fileSystems, file);
    if (archive.isSparse()) {
      throw archive.unlikeOtherParts();
    }
    return archive;
  }
}
