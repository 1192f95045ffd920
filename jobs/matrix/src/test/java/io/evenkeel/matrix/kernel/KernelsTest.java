package io.evenkeel.matrix.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.evenkeel.common.job.KernelInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

class KernelsTest {
  private static final Path NATIVES = Path.of("target", "native");
  private static final String AVX512 = "avx512f avx512dq avx512cd avx512bw avx512vl";

  @TempDir Path directory;

  /** Loads the kernel in a JVM of its own, and says how many threads that started. */
  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws IOException {
      Kernel kernel = Kernels.load(NATIVES);
      // A thread that native code starts keeps the name of the process, as the first two do.
      String process = Files.readString(Path.of("/proc/self/comm"));
      int unnamed = 0;
      try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
        for (Path thread : threads.toList()) {
          try {
            unnamed += Files.readString(thread.resolve("comm")).equals(process) ? 1 : 0;
          } catch (NoSuchFileException e) {
            System.err.println("A thread of the JVM has ended: " + thread);
          }
        }
      }
      System.out.println(kernel.info() + " started " + (unnamed - 2) + " threads");
      Process child = new ProcessBuilder("printenv", "OPENBLAS_NUM_THREADS").start();
      System.out.print("children see " + new String(child.getInputStream().readAllBytes(), UTF_8));
    }
  }

  @Test
  @EnabledOnOs(LINUX)
  void startsNoThreadsWhateverItInherits() throws IOException {
    assertThat(probe(Map.of("OPENBLAS_NUM_THREADS", "64", "OMP_NUM_THREADS", "64")))
        .contains("OpenBLAS 0.3.23", "started 0 threads", "children see 64");
  }

  @Test
  @EnabledOnOs(value = LINUX, architectures = "amd64")
  void choosesTheCoreTypeUnlessTheUserHas() throws IOException {
    assertThat(probe(Map.of("OPENBLAS_CORETYPE", "Nehalem"))).contains("(Nehalem)");
    Optional<String> best = CoreType.choose(Files.readAllLines(Path.of("/proc/cpuinfo")));
    assertThat(probe(Map.of())).contains(best.map(core -> "(" + core + ")").orElse("OpenBLAS"));
  }

  @Test
  void fallsBackAndSaysWhy() throws IOException {
    Path unusable = Files.createFile(directory.resolve("file")).resolve("native");
    KernelInfo info = Kernels.load(unusable).info();
    assertThat(info.name()).isEqualTo("Java");
    assertThat(info.fallbackCause()).contains(unusable.toString(), "Not a directory");
  }

  @Test
  @EnabledOnOs(LINUX)
  void fallsBackOnAPlatformWithNoBuild() throws IOException {
    assertThat(probe(Map.of("JAVA_TOOL_OPTIONS", "-Dos.arch=riscv64")))
        .contains("name=Java", "no build for linux-riscv64");
  }

  @Test
  void goesByFlagsRatherThanByModel() {
    assertThat(choose("GenuineIntel", "fma avx2 " + AVX512)).contains("SkylakeX");
    assertThat(choose("GenuineIntel", "fma avx2 avx512f avx512cd")).contains("Haswell");
    assertThat(choose("AuthenticAMD", "fma avx2")).contains("Zen");
    assertThat(choose("GenuineIntel", "sse2 avx")).isEmpty();
    assertThat(CoreType.choose(List.of("Features\t: fp asimd"))).isEmpty();
  }

  private static Optional<String> choose(String vendor, String flags) {
    return CoreType.choose(
        List.of("vendor_id\t: " + vendor, "model\t\t: 999", "flags\t\t: " + flags));
  }

  private static String probe(Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName())
            .redirectErrorStream(true);
    builder.environment().remove("OPENBLAS_CORETYPE");
    builder.environment().putAll(environment);
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
  }
}
