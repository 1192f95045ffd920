package io.evenkeel.matrix.kernel;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.Loader;

/** The 8-bit product of the bundled ONNX Runtime. */
final class OnnxInt8Kernel implements Int8Kernel {
  private static final String PLATFORM = "linux-x86_64";
  private static final List<String> LIBRARIES = List.of("onnxruntime", "onnxruntime4j_jni");

  /** Without VNNI, two products are added in 16 bits, which saturate unless a side has 7. */
  private static final int MAX_RIGHT_WITHOUT_VNNI = 64;

  private static final int PROBE_SIDE = 64;

  private final OrtEnvironment environment;
  private final OrtSession session;
  private final int maxRight;

  private OnnxInt8Kernel() throws OrtException {
    this.environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
      options.setMemoryPatternOptimization(false);
      this.session = environment.createSession(OnnxModel.matMulInteger(), options);
    }
    this.maxRight =
        IntStream.of(Byte.MAX_VALUE, MAX_RIGHT_WITHOUT_VNNI)
            .filter(max -> isExactFor(max) && isExactFor(-max))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("it multiplied a test matrix wrongly"));
  }

  /** Unpacks the libraries beside OpenBLAS's, where later workers find them. */
  static synchronized Int8Kernel load(Path directory) throws IOException {
    if (!Loader.getPlatform().equals(PLATFORM)) {
      throw new UnsatisfiedLinkError("no build for " + Loader.getPlatform() + " is bundled");
    }
    OpenBlasLoader.unpackTo(directory);
    for (String library : LIBRARIES) {
      String name = "/ai/onnxruntime/native/linux-x64/" + System.mapLibraryName(library);
      File unpacked = Loader.cacheResource(OnnxInt8Kernel.class.getResource(name));
      System.setProperty("onnxruntime.native." + library + ".path", unpacked.getPath());
    }
    try {
      return new OnnxInt8Kernel();
    } catch (OrtException e) {
      throw new IOException(e);
    }
  }

  @Override
  public int maxRight() {
    return maxRight;
  }

  @Override
  public void multiply(ByteBuffer a, ByteBuffer b, IntBuffer c, int inner) {
    long rows = a.remaining() / inner;
    long columns = b.remaining() / inner;
    try (OnnxTensor left =
            OnnxTensor.createTensor(environment, a, new long[] {rows, inner}, OnnxJavaType.UINT8);
        OnnxTensor right =
            OnnxTensor.createTensor(
                environment, b, new long[] {inner, columns}, OnnxJavaType.INT8);
        OnnxTensor product = OnnxTensor.createTensor(environment, c, new long[] {rows, columns})) {
      session
          .run(
              Map.of(OnnxModel.LEFT, left, OnnxModel.RIGHT, right),
              Map.of(OnnxModel.PRODUCT, product))
          .close();
    } catch (OrtException e) {
      throw new IllegalStateException("The 8-bit product failed", e);
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (OrtException e) {
      throw new IllegalStateException("ONNX Runtime did not close", e);
    }
  }

  /** Tries the largest left entries against right entries of this value. */
  private boolean isExactFor(int right) {
    int entries = PROBE_SIDE * PROBE_SIDE;
    ByteBuffer a = ByteBuffer.allocateDirect(entries);
    ByteBuffer b = ByteBuffer.allocateDirect(entries);
    IntBuffer c =
        ByteBuffer.allocateDirect(entries * Integer.BYTES)
            .order(ByteOrder.nativeOrder())
            .asIntBuffer();
    for (int i = 0; i < entries; i++) {
      a.put(i, (byte) (LEFT_ZERO + MAX_LEFT));
      b.put(i, (byte) right);
    }
    multiply(a, b, c, PROBE_SIDE);
    return IntStream.range(0, entries).allMatch(i -> c.get(i) == PROBE_SIDE * MAX_LEFT * right);
  }
}
