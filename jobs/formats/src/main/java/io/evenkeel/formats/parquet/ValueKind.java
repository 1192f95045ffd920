package io.evenkeel.formats.parquet;

import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/** What a leaf's values mean, by its logical type, or else by the older converted type. */
enum ValueKind {
  BOOLEAN("booleans", Type.BOOLEAN),
  SIGNED("integers", Type.INT32, Type.INT64),
  UNSIGNED("integers", Type.INT32, Type.INT64),
  FLOAT("floats", Type.FLOAT, Type.DOUBLE),
  FLOAT16("floats", Type.FIXED_LEN_BYTE_ARRAY),
  DECIMAL("decimals", Type.INT32, Type.INT64, Type.FIXED_LEN_BYTE_ARRAY, Type.BYTE_ARRAY),
  TEXT("text", Type.BYTE_ARRAY),
  BYTES("bytes", Type.BYTE_ARRAY, Type.FIXED_LEN_BYTE_ARRAY),
  UUID("UUIDs", Type.FIXED_LEN_BYTE_ARRAY),
  DATE("dates", Type.INT32),
  TIME("times", Type.INT32, Type.INT64),
  TIMESTAMP("timestamps", Type.INT64, Type.INT96),
  /** An annotation that does not suit the physical type. */
  INVALID("values of a type that Parquet does not define");

  /** Far more than Arrow's widest decimal has. */
  private static final int MAX_DECIMAL_DIGITS = 300;

  private final String plural;

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  private final List<Type> physical;

  ValueKind(String plural, Type... physical) {
    this.plural = plural;
    this.physical = List.of(physical);
  }

  static ValueKind of(SchemaElement element) {
    ValueKind kind =
        byLogicalType(element)
            .or(() -> byConvertedType(element))
            .orElseGet(() -> byPhysicalType(element));
    boolean fits =
        switch (kind) {
          case FLOAT16 -> element.getType_length() == 2;
          case UUID -> element.getType_length() == 16;
          case DECIMAL ->
              scale(element) >= 0
                  && scale(element) <= MAX_DECIMAL_DIGITS
                  && element.getType_length() <= MAX_DECIMAL_DIGITS;
          default -> true;
        };
    return fits && kind.physical.contains(element.getType()) ? kind : INVALID;
  }

  /** The digits after the point, of a decimal or of a time's seconds. */
  static int scale(SchemaElement element) {
    LogicalType logical = logical(element);
    if (logical.isSetDECIMAL()) {
      return logical.getDECIMAL().getScale();
    }
    if (logical.isSetTIME() || logical.isSetTIMESTAMP()) {
      TimeUnit unit =
          logical.isSetTIME() ? logical.getTIME().getUnit() : logical.getTIMESTAMP().getUnit();
      return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
    }
    if (!element.isSetConverted_type()) {
      return element.getType() == Type.INT96 ? 9 : 0;
    }
    return switch (element.getConverted_type()) {
      case DECIMAL -> element.getScale();
      case TIME_MILLIS, TIMESTAMP_MILLIS -> 3;
      case TIME_MICROS, TIMESTAMP_MICROS -> 6;
      default -> 0;
    };
  }

  /** Whether a timestamp is an instant. The converted types always are. */
  static boolean isUtc(SchemaElement element) {
    return logical(element).isSetTIMESTAMP()
        ? logical(element).getTIMESTAMP().isIsAdjustedToUTC()
        : element.isSetConverted_type();
  }

  String plural() {
    return plural;
  }

  private static LogicalType logical(SchemaElement element) {
    return element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
  }

  private static Optional<ValueKind> byLogicalType(SchemaElement element) {
    LogicalType logical = logical(element);
    return Optional.ofNullable(logical.getSetField())
        .map(
            field ->
                switch (field) {
                  case INTEGER -> logical.getINTEGER().isIsSigned() ? SIGNED : UNSIGNED;
                  case STRING, ENUM, JSON -> TEXT;
                  case DECIMAL -> DECIMAL;
                  case FLOAT16 -> FLOAT16;
                  case UUID -> UUID;
                  case DATE -> DATE;
                  case TIME -> TIME;
                  case TIMESTAMP -> TIMESTAMP;
                  default -> byPhysicalType(element);
                });
  }

  private static Optional<ValueKind> byConvertedType(SchemaElement element) {
    return Optional.ofNullable(element.getConverted_type())
        .map(
            converted ->
                switch (converted) {
                  case UINT_8, UINT_16, UINT_32, UINT_64 -> UNSIGNED;
                  case UTF8, ENUM, JSON -> TEXT;
                  case DECIMAL -> DECIMAL;
                  case DATE -> DATE;
                  case TIME_MILLIS, TIME_MICROS -> TIME;
                  case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> TIMESTAMP;
                  default -> byPhysicalType(element);
                });
  }

  private static ValueKind byPhysicalType(SchemaElement element) {
    return switch (element.getType()) {
      case BOOLEAN -> BOOLEAN;
      case INT32, INT64 -> SIGNED;
      case INT96 -> TIMESTAMP;
      case FLOAT, DOUBLE -> FLOAT;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> BYTES;
    };
  }
}
