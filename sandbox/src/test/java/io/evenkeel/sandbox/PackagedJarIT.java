package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@EndToEnd
class PackagedJarIT {
  @Test
  void givesYarnJarLittleToUnpack() throws IOException {
    try (JarFile jar = new JarFile(Shell.PRODUCT_JAR.toFile())) {
      JarEntry classes = jar.getJarEntry("lib/evenkeel-classes.jar");

      assertThat(jar.stream().map(JarEntry::getName))
          .hasSizeLessThan(30)
          .contains("META-INF/LICENSE", "META-INF/THIRD-PARTY");
      assertThat(classes.getCompressedSize())
          .as("it is stored as it is")
          .isEqualTo(Files.size(Shell.PRODUCT_CLASSES));
    }
  }

  @Test
  void runsWhenHadoopIsToldNotToUnpackIt(TestCluster cluster) {
    assertThat(
            cluster
                .yarnJar("ls", "/")
                .env("HADOOP_CLIENT_SKIP_UNJAR", true)
                .run()
                .assertSuccess()
                .stdout())
        .contains("/tmp");
  }

  @Test
  void bundlesNoClassThatCouldClashWithTheClusters() throws IOException {
    try (JarFile jar = new JarFile(Shell.PRODUCT_CLASSES.toFile())) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();

      // Native code is bound to the class names of JavaCPP, which Hadoop lacks.
      assertThat(names.stream().filter(name -> name.endsWith(".class")))
          .allMatch(name -> name.matches("(io/evenkeel|org/bytedeco)/.*"));

      for (String platform :
          List.of("linux-x86_64", "linux-arm64", "macosx-x86_64", "macosx-arm64")) {
        assertThat(names)
            .anyMatch(
                name -> name.startsWith("org/bytedeco/openblas/" + platform + "/libopenblas."));
      }
    }
  }

  @Test
  void bundlesTheSearchKernelsWhereTheyCanBeCompiled() throws IOException {
    assumeTrue(System.getenv("CI") != null && System.getProperty("os.arch").equals("amd64"));
    try (JarFile jar = new JarFile(Shell.PRODUCT_CLASSES.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName))
          .contains("io/evenkeel/matrix/kernel/libevenkeel-search-linux-x86_64.so");
    }
  }

  @Test
  void itsNativeLibrariesNeedNoNewerGlibcThanRhel8Has() throws IOException {
    Pattern version = Pattern.compile("GLIBC_2\\.(\\d+)");
    try (JarFile jar = new JarFile(Shell.PRODUCT_CLASSES.toFile())) {
      List<JarEntry> libraries =
          jar.stream()
              .filter(entry -> entry.getName().matches(".*/linux-.*\\.so(\\.\\d+)*"))
              .toList();

      assertThat(libraries).hasSizeGreaterThan(4);
      for (JarEntry library : libraries) {
        String bytes =
            new String(
                jar.getInputStream(library).readAllBytes(),
                java.nio.charset.StandardCharsets.ISO_8859_1);
        assertThat(version.matcher(bytes).results().map(found -> Integer.valueOf(found.group(1))))
            .as(library.getName())
            .isNotEmpty()
            .allMatch(minor -> minor <= 28);
      }
    }
  }

  @Test
  void aJavaThatIsTooOldGetsOneSentence(Shell shell) throws IOException {
    int major = 7;
    String main = "io/evenkeel/client/Main.class";
    try (JarFile jar = new JarFile(Shell.PRODUCT_JAR.toFile());
        JarFile classes = new JarFile(Shell.PRODUCT_CLASSES.toFile())) {
      String launcher = jar.getManifest().getMainAttributes().getValue("Main-Class");
      byte[] tooNew = classes.getInputStream(classes.getEntry(main)).readAllBytes();
      tooNew[major] = Byte.MAX_VALUE;
      Files.createDirectories(shell.path(main).getParent());
      Files.write(shell.path(main), tooNew);

      Outcome outcome =
          shell
              .command(
                  Path.of(System.getProperty("java.home"), "bin/java"),
                  "-cp",
                  ".:" + Shell.PRODUCT_JAR,
                  launcher)
              .run();

      assertThat(outcome.assertStatus(2).stderr()).hasLineCount(1).contains("needs 17 or later");
      assertThat(
              jar.getInputStream(jar.getEntry(launcher.replace('.', '/') + ".class"))
                  .readAllBytes()[major])
          .as("Java 8's version")
          .isEqualTo((byte) 52);
    }
  }
}
