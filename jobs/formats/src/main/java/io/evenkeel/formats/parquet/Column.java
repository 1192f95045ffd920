package io.evenkeel.formats.parquet;

import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.Leaf;
import java.util.List;
import java.util.Optional;

/** A column as a user sees it, which may be stored as several leaves or as none. */
sealed interface Column {
  String name();

  /** What it holds, for a message: "text", say. */
  String holds();

  default List<Leaf> leaves() {
    return List.of();
  }

  /** The type of its values, if it has one number in each row. */
  default Optional<NumberType> numberType() {
    return Optional.empty();
  }

  /** The type of its values, if they can name rows. */
  default Optional<IdType> idType() {
    return Optional.empty();
  }

  /** A column with a vector in each row. */
  sealed interface Vectors extends Column {
    /** The leaf with the numbers. */
    Leaf values();
  }

  /** One value in each row. */
  record Scalar(Leaf leaf) implements Column {
    @Override
    public String name() {
      return leaf.column();
    }

    @Override
    public String holds() {
      return ValueKind.of(leaf.element()).plural();
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(leaf);
    }

    @Override
    public Optional<NumberType> numberType() {
      return NumberType.of(leaf);
    }

    @Override
    public Optional<IdType> idType() {
      return IdCodec.typeOf(leaf);
    }
  }

  /** A list of numbers, in any of the layouts. */
  record NumberList(Leaf values) implements Vectors {
    @Override
    public String name() {
      return values.column();
    }

    @Override
    public String holds() {
      return "vectors";
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(values);
    }
  }

  /** Spark ML's VectorUDT. Only a sparse row has a size and indices. */
  record SparkVector(String name, Leaf type, Leaf size, Leaf indices, Leaf values)
      implements Vectors {
    @Override
    public String holds() {
      return "Spark ML's vectors";
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(type, size, indices, values);
    }
  }

  /** A RangeIndex of pandas, which only the footer records. */
  record Counter(String name, long start, long step) implements Column {
    @Override
    public String holds() {
      return "pandas' index";
    }

    @Override
    public Optional<IdType> idType() {
      return Optional.of(IdType.INT64);
    }
  }

  /** Neither data nor ids. */
  record Other(String name, String holds) implements Column {}
}
