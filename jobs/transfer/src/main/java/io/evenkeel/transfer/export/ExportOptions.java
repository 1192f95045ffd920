package io.evenkeel.transfer.export;

import java.net.URI;
import java.util.List;
import java.util.OptionalLong;

/**
 * What the user asked of an export.
 *
 * @param destination as typed
 * @param maxDelete the most paths that {@code delete} may remove
 */
public record ExportOptions(
    List<URI> sources,
    String destination,
    Existing existing,
    SourceFilter filter,
    boolean merge,
    boolean delete,
    OptionalLong maxDelete,
    boolean preserve,
    boolean shared) {

  /** What happens to a file at the destination that this export did not put there. */
  public enum Existing {
    REFUSE,
    UPDATE,
    OVERWRITE
  }

  public ExportOptions {
    sources = List.copyOf(sources);
  }

  public boolean toStandardOutput() {
    return destination.equals("-");
  }

  /** Copies one file or tree as it is. */
  public static ExportOptions plainCopy(URI source, String destination, boolean overwrite) {
    return new ExportOptions(
        List.of(source),
        destination,
        overwrite ? Existing.OVERWRITE : Existing.REFUSE,
        new SourceFilter(List.of(), false),
        /* merge= */ false,
        /* delete= */ false,
        OptionalLong.empty(),
        /* preserve= */ false,
        /* shared= */ false);
  }
}
