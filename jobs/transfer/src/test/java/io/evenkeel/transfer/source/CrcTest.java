package io.evenkeel.transfer.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CrcTest {
  @Property(tries = 200, seed = "1")
  void combinesAsIfTheBytesHadBeenReadInOneGo(@ForAll byte[] first, @ForAll byte[] second) {
    ByteBuffer both = ByteBuffer.allocate(first.length + second.length).put(first).put(second);

    assertThat(crc(ByteBuffer.wrap(first)).followedBy(crc(ByteBuffer.wrap(second))))
        .isEqualTo(crc(both.flip()));
  }

  @Test
  void givesTheCataloguedCheckValues() {
    assertThat(crc(ByteBuffer.wrap("123456789".getBytes(UTF_8))))
        .isEqualTo(new Crc(9, 0xE3069283, 0xCBF43926));
  }

  @Test
  void combinesWithARunLongerThanFourGibibytes() {
    ByteBuffer mebibyte = ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 7);
    Crc.Accumulator whole = new Crc.Accumulator();
    whole.add(mebibyte);
    Crc one = whole.value();
    Crc rest = Crc.EMPTY;
    for (int i = 0; i < 4097; i++) {
      whole.add(mebibyte);
      rest = rest.followedBy(one);
    }

    assertThat(one.followedBy(rest)).isEqualTo(whole.value());
  }

  private static Crc crc(ByteBuffer bytes) {
    Crc.Accumulator crc = new Crc.Accumulator();
    crc.add(bytes);
    return crc.value();
  }
}
