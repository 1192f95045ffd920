package io.evenkeel.matrix.operand;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ViewOperator;
import io.evenkeel.matrix.join.IdJoin;
import io.evenkeel.matrix.join.IdList;
import io.evenkeel.matrix.join.IdMatches;
import io.evenkeel.matrix.join.Overlap;
import io.evenkeel.matrix.load.EntryTable;
import io.evenkeel.matrix.load.Loading;
import io.evenkeel.matrix.write.RewriteOperator;
import java.util.List;

/**
 * Two inputs, loaded so that their inner dimensions agree. The ids of {@code --entries} are always
 * matched. Other names are matched if both sides have the same ones, and otherwise go by position.
 */
record AlignedInputs(Operator<MatrixHandle> first, Operator<MatrixHandle> second) {
  /** Both are one operator if they are one matrix. */
  static AlignedInputs load(Operand a, Operand b, ElementType type) {
    if (a.isEntries() && b.isEntries()) {
      return ofEntries(a, b, type);
    }
    if (a.isEntries() && b.namesInner()) {
      return ofEntriesAndTable(a, b, type);
    }
    if (b.isEntries() && a.namesInner()) {
      AlignedInputs swapped = ofEntriesAndTable(/* entries= */ b, /* table= */ a, type);
      return new AlignedInputs(/* first= */ swapped.second, /* second= */ swapped.first);
    }
    Operator<MatrixHandle> first = load(a, type);
    Operator<MatrixHandle> second = isOneMatrix(a, b) ? first : load(b, type);
    if (a.isEntries() || b.isEntries()) {
      Operand unnamed = a.isEntries() ? b : a;
      String warning =
          "The ids of --entries go by position, in ascending order, because %s have no ids. To match them, give those %s."
              .formatted(
                  unnamed.describeInner(),
                  unnamed.innerIsRows()
                      ? "with --id-column or --id-file"
                      : "in a header, or write that input as entries too");
      return new AlignedInputs(first.warningOf(second, matrix -> List.of(warning)), second);
    }
    if (a.namesInner() && b.namesInner() && !haveEqualNames(a, b)) {
      return new AlignedInputs(first, inOrderOf(a, first, b, second, type));
    }
    return first == second && a.innerIsRows() == b.innerIsRows()
        ? new AlignedInputs(first, second)
        : new AlignedInputs(padded(a, first, b, second), padded(b, second, a, first));
  }

  /** Where the first one's inner dimension is still an estimate, the other knows better. */
  MatrixHandle expectedFirst(Operand a, Operand b, PlanContext context) {
    MatrixHandle own = context.outputOf(first);
    return isEstimate(a, first, context) && !isEstimate(b, second, context)
        ? own.expectedAs(a.withInnerLength(own.shape(), b.innerLength(context.outputOf(second))))
        : own;
  }

  MatrixHandle expectedSecond(Operand a, Operand b, PlanContext context) {
    MatrixHandle own = context.outputOf(second);
    return isEstimate(b, second, context)
        ? own.expectedAs(b.withInnerLength(own.shape(), a.innerLength(context.outputOf(first))))
        : own;
  }

  private static boolean isEstimate(
      Operand operand, Operator<MatrixHandle> matrix, PlanContext context) {
    Source source = operand.source();
    return !context.isFinished(matrix)
        && !(operand.innerIsRows() ? source.rowsAreKnown() : source.columnsAreKnown());
  }

  private static Operator<MatrixHandle> load(Operand operand, ElementType type) {
    Source source = operand.source();
    return new RewriteOperator(
        Loading.load(source, operand.name(), type, operand.transposed()),
        operand.name(),
        type,
        array -> !array.suitsKernels(),
        source.directView().isPresent()
            ? List.of(Loading.describeConversion(source, type))
            : List.of());
  }

  /** A sparse matrix is sorted by rows as it is loaded, and its transpose by other rows. */
  private static boolean isOneMatrix(Operand a, Operand b) {
    boolean symmetric =
        a.source().contents().order() == StoredArray.Order.SYMMETRIC && !a.source().hasIds();
    return a.source().equals(b.source())
        && (!a.source().holdsSparse() || symmetric || a.transposed() == b.transposed());
  }

  private static boolean haveEqualNames(Operand a, Operand b) {
    return a.innerIsRows() == b.innerIsRows()
        && (a.source().equals(b.source()) || (!a.innerIsRows() && a.header().equals(b.header())));
  }

  private static AlignedInputs ofEntries(Operand a, Operand b, ElementType type) {
    boolean oneTable = a.source().equals(b.source());
    EntryTable first = new EntryTable(a.source(), a.name(), type);
    EntryTable second = oneTable ? first : new EntryTable(b.source(), b.name(), type);
    if (oneTable && a.innerIsRows() == b.innerIsRows()) {
      Operator<IdMatches> inner = IdJoin.distinct("inner", first.ids(a.innerIsRows()));
      Operator<IdMatches> outer = outer(a, first);
      Operator<MatrixHandle> matrix = matrix(a, first, inner, outer);
      return new AlignedInputs(matrix, isOneMatrix(a, b) ? matrix : matrix(b, first, inner, outer));
    }
    IdJoin inner = IdJoin.union("inner", first.ids(a.innerIsRows()), second.ids(b.innerIsRows()));
    return new AlignedInputs(
        matrix(a, first, inner.ofLeft(), outer(a, first))
            .warningOf(inner.overlap(), overlap -> ifDisjoint(overlap, a, b)),
        matrix(b, second, inner.ofRight(), outer(b, second)));
  }

  /**
   * Both get the ids of either, because one that the other lacks still counts in a vector's length.
   */
  private static AlignedInputs ofEntriesAndTable(Operand entries, Operand table, ElementType type) {
    EntryTable parsed = new EntryTable(entries.source(), entries.name(), type);
    Operator<MatrixHandle> loaded = load(table, type);
    Operator<IdList> names = names(table, loaded);
    IdJoin inner = IdJoin.union("inner", parsed.ids(entries.innerIsRows()), names);
    Operator<IdList> all =
        inner.ofRight().map(found -> new IdList(requireNonNull(found.targets())));
    IdJoin places =
        table.innerIsLoadedRows()
            ? IdJoin.everyMatch("places", all, names, type)
            : IdJoin.everyMatch("places", names, all, type);
    return new AlignedInputs(
        matrix(entries, parsed, inner.ofLeft(), outer(entries, parsed))
            .warningOf(inner.overlap(), overlap -> ifDisjoint(overlap, entries, table)),
        new ReorderOperator(loaded, table, places.ofLeft(), places.overlap(), overlap -> true, type)
            .warningOf(inner.overlap(), overlap -> ifRepeated(overlap, table)));
  }

  private static Operator<IdMatches> outer(Operand operand, EntryTable table) {
    return IdJoin.distinct(operand.name() + "-outer", table.ids(!operand.innerIsRows()));
  }

  private static Operator<MatrixHandle> matrix(
      Operand operand, EntryTable table, Operator<IdMatches> inner, Operator<IdMatches> outer) {
    return table.matrix(
        operand.name(),
        operand.innerIsRows() ? inner : outer,
        operand.innerIsRows() ? outer : inner,
        operand.transposed());
  }

  /** The second matrix, reordered if it has the first's names in another order. */
  private static Operator<MatrixHandle> inOrderOf(
      Operand a,
      Operator<MatrixHandle> first,
      Operand b,
      Operator<MatrixHandle> second,
      ElementType type) {
    Operator<IdList> wanted = names(a, first);
    // Headers match in any letter case, and ids only as they are.
    Operator<IdList> own =
        new ColumnNames(a.source().name(), a.header())
            .orderOf(b.header())
            .filter(order -> !order.isEmpty())
            .map(
                order ->
                    Operator.of(
                        new IdList(RowIds.of(order.stream().map(a.header()::get).toList()))))
            .orElseGet(() -> names(b, second));
    IdJoin places =
        b.innerIsLoadedRows()
            ? IdJoin.firstMatch("places", wanted, own, type)
            : IdJoin.firstMatch("places", own, wanted, type);
    return new ReorderOperator(
            second, b, places.ofLeft(), places.overlap(), Overlap::differOnlyInOrder, type)
        .warningOf(places.overlap(), overlap -> ifPartlyShared(overlap, a, b));
  }

  private static Operator<IdList> names(Operand table, Operator<MatrixHandle> loaded) {
    if (!table.innerIsRows()) {
      return Operator.of(new IdList(RowIds.of(table.header())));
    }
    return loaded.map(
        matrix ->
            new IdList(
                requireNonNull(
                    table.innerIsLoadedRows() ? matrix.ids().rows() : matrix.ids().columns())));
  }

  /** A file that does not say how many columns it has may just lack entries in the last ones. */
  private static Operator<MatrixHandle> padded(
      Operand operand, Operator<MatrixHandle> own, Operand other, Operator<MatrixHandle> others) {
    if (operand.innerIsRows() || operand.source().columnsAreKnown()) {
      return own;
    }
    return ViewOperator.of(
        List.of(own, others),
        context -> {
          MatrixHandle.Sparse sparse = (MatrixHandle.Sparse) context.outputOf(own);
          Shape shape =
              operand.withInnerLength(
                  sparse.shape(),
                  Math.min(SparseMatrix.MAX_LENGTH, other.innerLength(context.outputOf(others))));
          return new MatrixHandle.Sparse(
              sparse.matrix().padded(shape.rows(), shape.columns()), sparse.ids());
        });
  }

  private static List<String> ifDisjoint(Overlap overlap, Operand a, Operand b) {
    return overlap.shared() > 0
        ? List.of()
        : List.of(
            "No id is among both %s and %s, so every product is zero. Check the order of the names in --entries, and which input is transposed."
                .formatted(a.describeInner(), b.describeInner()));
  }

  private static List<String> ifRepeated(Overlap overlap, Operand table) {
    return overlap.repeatedRight() == 0
        ? List.of()
        : List.of(
            "Among %s, those with the same id were summed. That concerns %s."
                .formatted(table.describeInner(), Quantities.count(overlap.repeatedRight(), "id")));
  }

  private static List<String> ifPartlyShared(Overlap overlap, Operand a, Operand b) {
    if (overlap.shared() == 0 || overlap.listsAreEqual() || overlap.differOnlyInOrder()) {
      return List.of();
    }
    return List.of(
        "Matched %s with %s by position, although they have %s in common. They are matched by name only if both have the same names, each once."
            .formatted(
                a.describeInner(), b.describeInner(), Quantities.count(overlap.shared(), "name")));
  }
}
