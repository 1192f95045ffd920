package io.evenkeel.matrix.kernel;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the fastest kernel that works here. */
public final class Kernels {
  private static final Logger LOG = LoggerFactory.getLogger(Kernels.class);

  private Kernels() {}

  /**
   * OpenBLAS if it loads, and otherwise a kernel in Java that says why not.
   *
   * @param nativeDirectory where to unpack the libraries; it is made if need be
   */
  public static Kernel load(Path nativeDirectory) {
    try {
      return OpenBlasLoader.load(nativeDirectory);
    } catch (IOException | LinkageError | RuntimeException e) {
      String cause = "OpenBLAS could not be loaded from " + nativeDirectory + ": " + reason(e);
      LOG.warn(cause);
      LOG.debug("The failure in full", e);
      return new JavaKernel(cause);
    }
  }

  /** Has none unless the library loads here, and the processor has AVX2. */
  public static SearchKernels loadForSearch(Path nativeDirectory) {
    try {
      NativeSearchKernel fastest =
          NativeSearchKernel.load(nativeDirectory).stream()
              .findFirst()
              .orElseThrow(() -> new UnsatisfiedLinkError("this processor lacks AVX2"));
      return new SearchKernels(Optional.of(fastest), Optional.of(fastest));
    } catch (IOException | LinkageError | RuntimeException e) {
      LOG.info(
          "Searching in float32, because the search kernels could not be loaded: {}", reason(e));
      LOG.debug("The failure in full", e);
      return SearchKernels.NONE;
    }
  }

  /** The innermost cause is the system's own complaint. */
  private static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason =
        cause instanceof LinkageError ? String.valueOf(cause.getMessage()) : cause.toString();
    return reason.contains("failed to map segment")
        ? "the system failed to map the library (is the directory mounted noexec?)"
        : reason;
  }
}
