package io.evenkeel.common.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NaturalOrderTest {
  @Test
  void ordersNumbersByValueAndPathsNameByName() {
    List<String> ordered =
        List.of(
            "a/z",
            "a-b/a",
            "day=9/part-10",
            "day=10/part-0",
            "part-0",
            "part-002",
            "part-2",
            "part-2.gz",
            "part-10",
            "part-99999999999999999999",
            "part-100000000000000000000",
            "part-a");
    Random random = new Random(1);
    for (int trial = 0; trial < 50; trial++) {
      List<String> shuffled = new ArrayList<>(ordered);
      Collections.shuffle(shuffled, random);
      assertThat(NaturalOrder.sorted(shuffled, path -> path)).isEqualTo(ordered);
    }
  }
}
