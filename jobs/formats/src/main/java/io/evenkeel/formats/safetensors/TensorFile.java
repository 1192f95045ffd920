package io.evenkeel.formats.safetensors;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.array.IdArray;
import io.evenkeel.formats.array.NamedArrays;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The tensors that one file's header lists. */
final class TensorFile implements NamedArrays {
  /** A tensor takes about 100 bytes, and the header is held as a tree. */
  private static final int MAX_HEADER_BYTES = 4 << 20;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, StoredType> TYPES =
      Map.ofEntries(
          Map.entry("BOOL", StoredType.BOOL),
          Map.entry("I8", StoredType.INT8),
          Map.entry("I16", StoredType.INT16),
          Map.entry("I32", StoredType.INT32),
          Map.entry("I64", StoredType.INT64),
          Map.entry("U8", StoredType.UINT8),
          Map.entry("U16", StoredType.UINT16),
          Map.entry("U32", StoredType.UINT32),
          Map.entry("U64", StoredType.UINT64),
          Map.entry("BF16", StoredType.BFLOAT16),
          Map.entry("F16", StoredType.FLOAT16),
          Map.entry("F32", StoredType.FLOAT32),
          Map.entry("F64", StoredType.FLOAT64));

  private final FileSegment whole;
  private final long dataOffset;
  private final JsonNode header;

  TensorFile(FileSystems fileSystems, PinnedFile file) throws IOException {
    this.whole = FileSegment.uncompressed(file);
    byte[] prefix = whole.readStart(fileSystems, Long.BYTES);
    long length =
        prefix.length < Long.BYTES
            ? -1
            : ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (length < 0 || length > file.length() - Long.BYTES) {
      throw whole.damaged("it ends within its header");
    }
    if (length > MAX_HEADER_BYTES) {
      throw new BadInputException(
          "%s has a header past the limit of %s. Save the matrix in a file of its own."
              .formatted(name(), Quantities.bytes(MAX_HEADER_BYTES)));
    }
    this.dataOffset = Long.BYTES + length;
    byte[] start = whole.readStart(fileSystems, (int) dataOffset);
    try {
      this.header = JSON.readTree(start, Long.BYTES, (int) length);
    } catch (JsonProcessingException | CharConversionException e) {
      throw whole.damaged("its header is not JSON");
    }
  }

  @Override
  public String name() {
    return whole.name();
  }

  @Override
  public List<String> arrays() {
    List<String> names = new ArrayList<>();
    header.fieldNames().forEachRemaining(names::add);
    names.remove("__metadata__");
    return names;
  }

  @Override
  public ArrayFile matrix(String array) {
    String name = "'" + array + "' in " + name();
    JsonNode tensor = header.path(array);
    String dtype = tensor.path("dtype").asText();
    StoredType type = TYPES.get(dtype);
    if (type == null) {
      throw new BadInputException(
          "%s has the type '%s', which cannot be read. Save it as float32, float16 or bfloat16."
              .formatted(name, dtype));
    }
    ArrayLayout layout =
        ArrayLayout.byRows(type, new Shape(lengths(tensor.path("shape"))), 0).checked(name);
    List<Long> offsets = lengths(tensor.path("data_offsets"));
    if (offsets.size() != 2 || offsets.get(1) - offsets.get(0) != layout.dataBytes()) {
      throw whole.damaged("the offsets of '" + array + "' do not fit its shape");
    }
    if (offsets.get(1) > whole.bytes() - dataOffset) {
      throw whole.damaged("it is cut off before the end of '" + array + "'");
    }
    long bytes = layout.dataBytes();
    FileSegment segment =
        new FileSegment(
            name,
            whole.file(),
            dataOffset + offsets.get(0),
            bytes,
            FileSegment.Encoding.PLAIN,
            bytes,
            -1);
    return new ArrayFile(segment, layout, null);
  }

  @Override
  public IdArray ids(String array) {
    ArrayFile vector = matrix(array);
    return IdArray.of(array, vector.segment(), vector.layout());
  }

  private List<Long> lengths(JsonNode list) {
    List<Long> lengths = new ArrayList<>();
    list.forEach(
        item ->
            lengths.add(item.isIntegralNumber() && item.canConvertToLong() ? item.asLong() : -1));
    if (!list.isArray() || lengths.stream().anyMatch(length -> length < 0)) {
      throw whole.damaged("its header has a shape or an offset that is no length");
    }
    return lengths;
  }
}
