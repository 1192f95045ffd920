package io.evenkeel.client;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.evenkeel.common.files.FileIo;
import java.net.ServerSocket;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The import rules of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.evenkeel");
  private static final String[] CORE = {
    "io.evenkeel.appmaster.balance..", "io.evenkeel.appmaster.schedule.."
  };

  @Test
  void modulesDependInOneDirection() {
    forbid(
        new String[] {"io.evenkeel.appmaster.."},
        "io.evenkeel.container..",
        "io.evenkeel.client..");
    forbid(
        new String[] {"io.evenkeel.container.."},
        "io.evenkeel.appmaster..",
        "io.evenkeel.client..");
    forbid(
        new String[] {"io.evenkeel.common.."},
        "io.evenkeel.appmaster..",
        "io.evenkeel.container..",
        "io.evenkeel.client..");
  }

  @Test
  void policiesAndTheSchedulerKnowNoHadoopNoFilesAndNoNetwork() {
    forbid(
        CORE,
        "org.apache.hadoop..",
        "java.nio..",
        "io.evenkeel.common.files..",
        "io.evenkeel.common.rpc..");
  }

  @Test
  void theRuntimeKnowsNoKindOfJob() {
    forbid(
        new String[] {"io.evenkeel.common..", "io.evenkeel.appmaster..", "io.evenkeel.container.."},
        "io.evenkeel.formats..",
        "io.evenkeel.matrix..",
        "io.evenkeel.shell..",
        "io.evenkeel.transfer..");
    forbid(CORE, "..commit..");
  }

  @Test
  void policiesCannotReachTheScheduler() {
    forbid(new String[] {"io.evenkeel.appmaster.balance.."}, "io.evenkeel.appmaster.schedule..");
  }

  @Test
  void theSchedulerIsGivenItsTimeAndItsThread() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, Executors.class)
        .check(PRODUCT);
  }

  @Test
  void onlyTheWireAndTheGatewaysListenersOpenPortsOrConnections() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.evenkeel.common.rpc",
            "io.evenkeel.appmaster.page",
            "io.evenkeel.transfer.http",
            "io.evenkeel.transfer.ftp")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.eclipse.jetty..", "org.apache.ftpserver..", "org.apache.mina..", "java.net.http..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(java.net.Socket.class, ServerSocket.class, java.io.ObjectInputStream.class)
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.evenkeel.(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void transferHasNoCyclesAtAnyLevelAndNeedsOnlyCommon() {
    slices().matching("io.evenkeel.transfer.(**)").should().beFreeOfCycles().check(PRODUCT);
    forbid(new String[] {"io.evenkeel.transfer.*.."}, "io.evenkeel.transfer");
    forbid(
        new String[] {"io.evenkeel.transfer.."},
        "io.evenkeel.appmaster..",
        "io.evenkeel.container..",
        "io.evenkeel.client..");
  }

  @Test
  void localFilesAreOpenedSoThatErrorsNameThem() {
    Pattern opensFile =
        Pattern.compile(
            "java.nio.channels.FileChannel.open|java.nio.file.Files.(write|new(Input|Output|Byte|BufferedWriter))");
    noClasses()
        .that()
        .doNotBelongToAnyOf(FileIo.class)
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "opens a file",
                call -> opensFile.matcher(call.getTarget().getFullName()).lookingAt()))
        .check(PRODUCT);
  }

  @Test
  void thereIsNoStaticMutableField() {
    fields().that().areStatic().should().beFinal().check(PRODUCT);
  }

  private static void forbid(String[] packages, String... forbidden) {
    noClasses()
        .that()
        .resideInAnyPackage(packages)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden)
        .check(PRODUCT);
  }
}
