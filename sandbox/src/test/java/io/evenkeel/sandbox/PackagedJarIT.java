package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Shell;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class PackagedJarIT {
  @Test
  void bundlesNoClassThatCouldClashWithTheClusters() throws IOException {
    try (JarFile jar = new JarFile(Shell.PRODUCT_JAR.toFile())) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();

      assertThat(names.stream().filter(name -> name.endsWith(".class")))
          .allMatch(name -> name.startsWith("io/evenkeel/") || name.startsWith("org/bytedeco/"));
      assertThat(names).contains("META-INF/LICENSE", "META-INF/THIRD-PARTY");
      for (String platform :
          List.of("linux-x86_64", "linux-arm64", "macosx-x86_64", "macosx-arm64")) {
        assertThat(names)
            .anyMatch(
                name -> name.startsWith("org/bytedeco/openblas/" + platform + "/libopenblas."));
      }
    }
  }
}
