package io.evenkeel.matrix.kernel;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.presets.javacpp;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.jspecify.annotations.Nullable;

/** Unpacks and loads the bundled OpenBLAS, held to one thread. */
final class OpenBlasLoader {
  private static final String CORE_TYPE = "OPENBLAS_CORETYPE";
  private static final Path CPU_INFO = Path.of("/proc/cpuinfo");
  private static final List<String> CORE_TYPES =
      List.of(
          "Cooperlake",
          "SkylakeX",
          "Zen",
          "Haswell",
          "Excavator",
          "Steamroller",
          "Piledriver",
          "Bulldozer",
          "Sandybridge",
          "Nehalem",
          "Barcelona",
          "Core2",
          "Prescott");

  private OpenBlasLoader() {}

  /** A JVM loads the library once, from the first directory that it is given. */
  static synchronized Kernel load(Path directory) throws IOException {
    String platform = Loader.getPlatform();
    String library = System.mapLibraryName("jniopenblas_nolapack");
    if (OpenBlasLoader.class.getResource("/org/bytedeco/openblas/" + platform + "/" + library)
        == null) {
      throw new UnsatisfiedLinkError("no build for " + platform + " is bundled");
    }
    unpackTo(directory);
    Loader.load(javacpp.class);

    String binding;
    try (NativeEnvironment environment = new NativeEnvironment(settings())) {
      binding = Loader.load(openblas_nolapack.class);
    }
    String name = openblas_nolapack.OPENBLAS_VERSION.strip();
    return new OpenBlasKernel(coreType(binding).map(core -> name + " (" + core + ")").orElse(name));
  }

  /** Tells JavaCPP where to unpack native libraries. */
  private static void unpackTo(Path directory) throws IOException {
    // JavaCPP would quietly turn to another directory.
    Files.createDirectories(directory);
    if (!Files.isWritable(directory)) {
      throw new AccessDeniedException(directory.toString());
    }
    System.setProperty("org.bytedeco.javacpp.cachedir", directory.toAbsolutePath().toString());
  }

  private static List<String> settings() throws IOException {
    List<String> settings = new ArrayList<>(List.of("OPENBLAS_NUM_THREADS=1"));
    if (System.getenv(CORE_TYPE) == null && Files.isReadable(CPU_INFO)) {
      try (Stream<String> lines = Files.lines(CPU_INFO)) {
        CoreType.choose(lines.takeWhile(line -> !line.isEmpty()).toList())
            .ifPresent(core -> settings.add(CORE_TYPE + "=" + core));
      }
    }
    return settings;
  }

  /** The binding has no call for this, but the library points at the table of routines in use. */
  private static Optional<String> coreType(@Nullable String binding) {
    if (binding == null || !Loader.getPlatform().equals("linux-x86_64")) {
      return Optional.empty();
    }
    Loader.loadGlobal(binding);
    Pointer variable = Loader.addressof("gotoblas");
    if (variable == null) {
      return Optional.empty();
    }
    Pointer table = new PointerPointer<>(variable).get(0);
    return CORE_TYPES.stream()
        .filter(core -> table.equals(Loader.addressof("gotoblas_" + core.toUpperCase(Locale.ROOT))))
        .findFirst();
  }
}
