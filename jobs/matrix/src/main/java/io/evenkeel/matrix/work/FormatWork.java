package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.text.Grammar;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.formats.text.TextFile;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Work that brings a matrix from one format into another. */
public sealed interface FormatWork extends Work {
  /** The most entries that a worker reorders at once, on its heap. */
  int BLOCK_ENTRIES = 1 << 22;

  /** Holds each attempt's part, under the attempt's id. */
  URI directory();

  /**
   * Reads text. A dense matrix becomes bare entries, and a sparse one {@link SortedRuns}.
   *
   * @param byBytes whether a unit is a byte of the one file, and stands for any line that begins
   *     there. If not, all the files are one unit
   * @param transposed whether to swap the rows and columns of a sparse matrix
   */
  record Parse(
      @JsonProperty("grammar") Grammar grammar,
      @JsonProperty("files") List<TextFile> files,
      @JsonProperty("byBytes") boolean byBytes,
      @JsonProperty("type") ElementType type,
      @JsonProperty("transposed") boolean transposed,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    /** The part that holds the names of an attempt's rows. */
    public static String idPart(String attemptId) {
      return attemptId + ".ids";
    }

    @Override
    public Optional<String> describe(Range range) {
      String first = FileSystems.name(files.get(0).file().path());
      return Optional.of(
          byBytes
              ? "parsing bytes " + range.inWords() + " of " + first
              : "parsing "
                  + first
                  + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more"));
    }
  }

  /**
   * Merges sorted runs into the rows of a sparse matrix. A unit is a band of rows.
   *
   * @param entries those in each part of the runs
   * @param bands the first row of each, and then the number of rows
   */
  record Merge(
      @JsonProperty("runs") PartedFile runs,
      @JsonProperty("entries") List<Long> entries,
      @JsonProperty("bands") List<Long> bands,
      @JsonProperty("type") ElementType type,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of(
          "merging rows "
              + new Range(bands.get((int) range.from()), bands.get((int) range.to())).inWords());
    }
  }

  /** Undoes the gzip of a {@code .npy} file, in one unit. */
  record Inflate(@JsonProperty("source") NpySource source, @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of("inflating " + source.shortName());
    }
  }

  /** Stores an array of columns as slabs. A unit is a slab. */
  record CutSlabs(
      @JsonProperty("array") StoredArray array,
      @JsonProperty("slabColumns") int slabColumns,
      @JsonProperty("type") ElementType type,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of("reordering slabs " + range.inWords());
    }
  }

  /** Writes a dense matrix row by row. A unit is {@code unitEntries} entries. */
  record WriteArray(
      @JsonProperty("array") StoredArray array,
      @JsonProperty("unitEntries") long unitEntries,
      @JsonProperty("format") OutputFormat format,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of(
          (unitEntries == 1 ? "writing entries " : "writing rows ") + range.inWords());
    }
  }

  /** Writes a sparse matrix row by row, with its zeros. A unit is an entry. */
  record Expand(
      @JsonProperty("matrix") SparseMatrix matrix,
      @JsonProperty("format") OutputFormat format,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of("writing entries " + range.inWords());
    }
  }

  /** Lists the entries of a sparse matrix. Each entry is a unit, and each row one more. */
  record WriteEntries(
      @JsonProperty("matrix") SparseMatrix matrix,
      @JsonProperty("rowIds") @Nullable RowIds rowIds,
      @JsonProperty("columnIds") @Nullable RowIds columnIds,
      @JsonProperty("format") OutputFormat format,
      @JsonProperty("directory") URI directory)
      implements FormatWork {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of("listing rows and entries " + range.inWords());
    }
  }
}
