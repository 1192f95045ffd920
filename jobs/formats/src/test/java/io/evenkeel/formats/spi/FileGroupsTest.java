package io.evenkeel.formats.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileGroupsTest {
  @Test
  void aDivisibleFileStandsAloneHoweverSmallItIs() {
    assertThat(FileGroups.byBytes(List.of(1, 2, 3, 3, 4, 5), file -> file, file -> file == 3, 1))
        .containsExactly(List.of(1, 2), List.of(3), List.of(3), List.of(4, 5));
  }

  @Test
  void aGroupIsLimitedInCostAndInFiles() {
    assertThat(FileGroups.byCost(List.of(2, 3, 1, 9, 1), file -> file, 5))
        .containsExactly(List.of(2, 3), List.of(1), List.of(9), List.of(1));
    assertThat(FileGroups.byCost(Collections.nCopies(130, 0), file -> file, 5))
        .map(List::size)
        .containsExactly(128, 2);
  }
}
