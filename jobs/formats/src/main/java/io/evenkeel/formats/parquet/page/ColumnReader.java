package io.evenkeel.formats.parquet.page;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a chunk that is within at most one list, as runs of slots with one definition level. It
 * holds one page and the dictionary, and decodes only the values that are asked for.
 */
public final class ColumnReader implements Closeable {
  /** About what a reader takes beside its pages. */
  public static final int OVERHEAD_BYTES = 16 << 10;

  /** The longest run, which bounds the buffers of decoded values. */
  private static final int MAX_RUN = 1 << 12;

  private final Leaf leaf;
  private final PageReader pages;
  private final ValueDecoders decoders;
  private final int maxRun;
  private final long slotsPerRow;

  private PageReader.@Nullable Page page;
  private @Nullable ValueDecoder decoder;
  private int slotsInPage;

  /** The page's values that runs have covered, and that have not been decoded. */
  private int undecoded;

  private int definition;
  private boolean rowStarts;

  /**
   * @param rows those of the row group
   * @param rowLength how many slots each row should have, or 0 if that is not known
   */
  public ColumnReader(ParquetInput file, Leaf leaf, ChunkMetadata chunk, long rows, int rowLength) {
    this.leaf = leaf;
    this.pages = new PageReader(file, leaf, chunk);
    this.decoders = new ValueDecoders(leaf, pages);
    this.maxRun = leaf.width() == Leaf.VARIABLE ? 1 : MAX_RUN;
    this.slotsPerRow = chunk.slots() == rows * rowLength ? rowLength : 0;
  }

  /**
   * Passes the first rows of the chunk. If the footer's count says that all have one length, only
   * the headers of their pages are read. Should that be untrue, whoever reads them finds out.
   */
  public void skipRows(long rows) throws IOException {
    if (slotsPerRow == 0) {
      for (long row = 0; row < rows; row++) {
        startRow();
        while (nextInRow() > 0) {}
      }
    } else if (rows > 0) {
      long slotsLeftThere = pages.slotsLeft() - rows * slotsPerRow;
      open(pages.next(rows * slotsPerRow));
      for (int slots = (int) (slotsInPage + pages.slotsLeft() - slotsLeftThere); slots > 0; ) {
        HybridDecoder repetitions = requireNonNull(page).repetitions();
        int run = repetitions.skipWhile(repetitions.peek(), slots);
        for (slots -= run; run > 0; ) {
          run -= takeDefinitions(run);
        }
      }
    }
  }

  /** For a column without lists: takes the next run, of 1 to {@code max} rows. */
  public int nextRows(int max) throws IOException {
    requireSlot();
    return takeDefinitions(Math.min(Math.min(max, maxRun), slotsInPage));
  }

  /** For a column of lists: moves to the next row, once {@link #nextInRow} has ended the last. */
  public void startRow() throws IOException {
    requireSlot();
    rowStarts = true;
  }

  /** Takes the next run of the row, which may go on over pages. Returns 0 at its end. */
  public int nextInRow() throws IOException {
    if (!hasSlot()) {
      return 0;
    }
    HybridDecoder repetitions = requireNonNull(page).repetitions();
    if (!rowStarts && repetitions.peek() == 0) {
      return 0;
    }
    int max = page.definitions().peekRun(Math.min(maxRun, slotsInPage));
    int first = rowStarts ? repetitions.skipWhile(0, 1) : 0;
    int run = first + repetitions.skipWhile(1, max - first);
    if (run == 0 || (rowStarts && first == 0)) {
      throw ParquetException.damaged("a list's levels do not agree with the footer");
    }
    rowStarts = false;
    return takeDefinitions(run);
  }

  /** The definition level of the latest run. */
  public int definition() {
    return definition;
  }

  public boolean runHasValues() {
    return definition == leaf.maxDefinition();
  }

  /**
   * The values of the latest run, which has so many, as what remains in a little-endian buffer. It
   * is valid until the next call of any method. A run of byte arrays has only one.
   */
  public ByteBuffer values(int count) throws ParquetException {
    if (decoder == null) {
      decoder = decoders.of(requireNonNull(page).encoding(), page.values());
    }
    while (undecoded > count) {
      int passed = Math.min(maxRun, undecoded - count);
      decoder.next(passed);
      undecoded -= passed;
    }
    undecoded = 0;
    return decoder.next(count);
  }

  public boolean isExhausted() {
    return slotsInPage == 0 && pages.slotsLeft() == 0;
  }

  @Override
  public void close() throws IOException {
    pages.close();
  }

  private int takeDefinitions(int max) throws ParquetException {
    HybridDecoder definitions = requireNonNull(page).definitions();
    definition = definitions.peek();
    if (definition > leaf.maxDefinition()) {
      throw ParquetException.damaged("a page has a definition level that its schema lacks");
    }
    int run = definitions.skipWhile(definition, max);
    slotsInPage -= run;
    undecoded += runHasValues() ? run : 0;
    return run;
  }

  private void requireSlot() throws IOException {
    if (!hasSlot()) {
      throw ParquetException.damaged("a column has fewer rows than the footer says");
    }
  }

  private boolean hasSlot() throws IOException {
    if (slotsInPage == 0 && pages.slotsLeft() > 0) {
      open(pages.next(0));
    }
    return slotsInPage > 0;
  }

  private void open(PageReader.Page next) {
    page = next;
    slotsInPage = next.slots();
    decoder = null;
    undecoded = 0;
  }
}
