package io.evenkeel.matrix.kernel;

import java.util.List;
import java.util.Optional;

/**
 * Names the OpenBLAS routines for an x86 processor. OpenBLAS itself goes by model number, and gives
 * a model newer than itself its slowest routines.
 */
final class CoreType {
  private CoreType() {}

  /** The best for these lines of {@code /proc/cpuinfo}, or none to leave the choice to OpenBLAS. */
  static Optional<String> choose(List<String> cpuInfo) {
    List<String> flags = field(cpuInfo, "flags");
    if (flags.containsAll(List.of("avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl"))) {
      return Optional.of("SkylakeX");
    }
    if (flags.containsAll(List.of("avx2", "fma"))) {
      return Optional.of(field(cpuInfo, "vendor_id").contains("AuthenticAMD") ? "Zen" : "Haswell");
    }
    return Optional.empty();
  }

  private static List<String> field(List<String> cpuInfo, String name) {
    return cpuInfo.stream()
        .map(line -> line.split("\\s*:\\s*", 2))
        .filter(parts -> parts.length == 2 && parts[0].equals(name))
        .map(parts -> List.of(parts[1].split("\\s+")))
        .findFirst()
        .orElse(List.of());
  }
}
