package io.evenkeel.matrix.load;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Probes a job's matrices, on the client. */
public final class MatrixSources {
  private MatrixSources() {}

  /** A file that is named twice is opened once. */
  public static List<Source> open(
      FileSystems fileSystems, List<URI> paths, TableOptions options, Notices notices)
      throws IOException {
    Map<URI, Source> opened = new LinkedHashMap<>();
    for (URI path : paths) {
      if (!opened.containsKey(path)) {
        opened.put(path, FileFormats.open(fileSystems, path, options, notices));
      }
    }
    if (!options.idColumns().isEmpty() && opened.values().stream().noneMatch(Source::hasIds)) {
      throw new BadInputException(
          "There is no column '%s' in %s. --id-column takes a name from a table's header, or a column's number counting from 1."
              .formatted(
                  String.join("' or '", options.idColumns()),
                  opened.values().stream().map(Source::name).collect(Collectors.joining(" or "))));
    }
    return paths.stream().map(opened::get).toList();
  }
}
