package io.evenkeel.matrix.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** A model of one node, as the protocol buffer that {@code onnx.proto} defines. */
final class OnnxModel {
  static final String LEFT = "a";
  static final String RIGHT = "b";
  static final String PRODUCT = "c";

  private static final String LEFT_ZERO = "zero";
  private static final int IR_VERSION = 8;
  private static final int OPERATOR_SET = 13;
  private static final int UINT8 = 2;
  private static final int INT8 = 3;
  private static final int INT32 = 6;

  private OnnxModel() {}

  /** The product of {@link Int8Kernel}, for matrices of any shape. */
  static byte[] matMulInteger() {
    byte[] inputs = join(text(1, LEFT), text(1, RIGHT), text(1, LEFT_ZERO));
    byte[] node = field(1, inputs, text(2, PRODUCT), text(4, "MatMulInteger"));
    byte[] initializer =
        field(
            5,
            number(2, UINT8),
            text(8, LEFT_ZERO),
            field(9, new byte[] {(byte) Int8Kernel.LEFT_ZERO}));
    byte[] graphInputs = join(tensor(11, LEFT, UINT8), tensor(11, RIGHT, INT8));
    byte[] graph =
        field(7, node, text(2, "product"), initializer, graphInputs, tensor(12, PRODUCT, INT32));
    byte[] operatorSet = field(8, number(2, OPERATOR_SET));
    return join(number(1, IR_VERSION), graph, operatorSet);
  }

  /** A ValueInfoProto without a shape. */
  private static byte[] tensor(int field, String name, int elementType) {
    return field(field, text(1, name), field(2, field(1, number(1, elementType))));
  }

  private static byte[] number(int field, int value) {
    return join(varint(field << 3), varint(value));
  }

  private static byte[] text(int field, String value) {
    return field(field, value.getBytes(UTF_8));
  }

  private static byte[] field(int field, byte[]... contents) {
    byte[] body = join(contents);
    return join(varint(field << 3 | 2), varint(body.length), body);
  }

  private static byte[] varint(int value) {
    return value < 0x80
        ? new byte[] {(byte) value}
        : join(new byte[] {(byte) (value | 0x80)}, varint(value >>> 7));
  }

  private static byte[] join(byte[]... pieces) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (byte[] piece : pieces) {
      joined.writeBytes(piece);
    }
    return joined.toByteArray();
  }
}
