package io.evenkeel.appmaster.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterLockTest {
  private final FileSystems fileSystems = new FileSystems(new Configuration(false));
  private final StagingDirectory staging;

  MasterLockTest(@TempDir java.nio.file.Path directory) throws IOException {
    staging = new StagingDirectory(fileSystems, directory.resolve("staging").toUri());
    staging.fileSystem().mkdirs(staging.journal());
  }

  @Test
  void aStaleMasterNeitherPublishesNorDeletes() throws IOException {
    StagingDirectory stale = staging.guardedBy(acquire(1));
    stale.publishMaster(address(1));
    staging.guardedBy(acquire(2)).publishMaster(address(2));

    for (ThrowingCallable change :
        List.<ThrowingCallable>of(
            () -> stale.publishMaster(address(1)),
            () -> new ApplicationOutcome(List.of(), Map.of(), null).publishTo(stale),
            stale::deleteAllButOutcome,
            stale::delete)) {
      assertThatThrownBy(change).isInstanceOf(MasterLock.LostException.class);
    }

    assertThat(staging.readMaster()).hasValue(address(2));
    assertThat(ApplicationOutcome.readFrom(staging)).isEmpty();
  }

  @Test
  void aMasterThatIsPausedAfterItsCheckHasNoTempFileToRename() throws IOException {
    MasterLock stale = acquire(1);
    Path temp = stale.newTempFile();
    staging.fileSystem().create(temp).close();
    stale.check();

    acquire(2);

    assertThat(staging.fileSystem().exists(temp)).isFalse();
  }

  @Test
  void theClientOfAKilledApplicationFencesItsMaster() throws IOException {
    MasterLock lock = acquire(1);

    MasterLock.revoke(staging.fileSystem(), staging.journal());

    assertThatThrownBy(lock::check).isInstanceOf(MasterLock.LostException.class);
  }

  private MasterLock acquire(int attempt) throws IOException {
    return MasterLock.acquire(
        staging.fileSystem(), staging.journal(), attempt, fileSystems.retryPolicy());
  }

  private static MasterAddress address(int attempt) {
    return new MasterAddress(attempt, URI.create("http://localhost:" + attempt), List.of());
  }
}
