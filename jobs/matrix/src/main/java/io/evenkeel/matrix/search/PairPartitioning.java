package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.common.job.Range;

/** What a unit of a search's stage is. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = PairPartitioning.ByQueries.class, name = "queries"),
  @JsonSubTypes.Type(value = PairPartitioning.ByCorpus.class, name = "corpus"),
  @JsonSubTypes.Type(value = PairPartitioning.Triangle.class, name = "triangle")
})
public sealed interface PairPartitioning {
  /** The pairs that an attempt compares. */
  record Cell(Range queries, Range corpus) {}

  Cell cell(Range units, SearchSpec spec);

  /** A unit is a query, whose matches are final. */
  record ByQueries() implements PairPartitioning {
    @Override
    public Cell cell(Range units, SearchSpec spec) {
      return new Cell(units, new Range(0, spec.corpus().rows()));
    }
  }

  /** A unit is a corpus row, so each attempt has some of every query's matches. */
  record ByCorpus() implements PairPartitioning {
    @Override
    public Cell cell(Range units, SearchSpec spec) {
      return new Cell(new Range(0, spec.queries().rows()), units);
    }
  }

  /**
   * A table against itself, cut into blocks of rows. A unit is a pair of blocks, and finds matches
   * for both. The pairs of different blocks come first, since they take twice as long.
   */
  record Triangle(@JsonProperty("blocks") int blocks) implements PairPartitioning {
    @Override
    public Cell cell(Range units, SearchSpec spec) {
      long unit = units.from();
      if (unit >= offDiagonal()) {
        Range both = block(unit - offDiagonal(), spec);
        return new Cell(both, both);
      }
      long later = 1;
      for (; unit >= later; later++) {
        unit -= later;
      }
      return new Cell(block(unit, spec), block(later, spec));
    }

    long offDiagonal() {
      return (long) blocks * (blocks - 1) / 2;
    }

    private Range block(long index, SearchSpec spec) {
      long rows = spec.queries().rows();
      return new Range(rows * index / blocks, rows * (index + 1) / blocks);
    }
  }
}
