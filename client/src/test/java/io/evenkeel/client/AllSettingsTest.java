package io.evenkeel.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.matrix.nearest.NearestJobType;
import io.evenkeel.transfer.settings.TransferSettings;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** The settings of the runtime and of every kind of job. */
class AllSettingsTest {
  @Test
  void everyDeclaredSettingIsListedAndHasAUsableDefault() throws IllegalAccessException {
    List<Object> declared = new ArrayList<>();
    for (Class<?> holder : List.of(Settings.class, TransferSettings.class, NearestJobType.class)) {
      for (Field field : holder.getFields()) {
        if (field.getType() == Setting.class) {
          declared.add(field.get(null));
        }
      }
    }

    assertThat(declared).containsExactlyInAnyOrderElementsOf(JobTypes.settings());
    assertThat(JobTypes.settings()).extracting(Setting::key).doesNotHaveDuplicates();
    assertThat(JobTypes.settings())
        .allSatisfy(
            setting -> assertThat((Object) setting.in(new Configuration(false))).isNotNull());
  }

  @Test
  void theManualHasEverySettingAsDeclared() throws IOException {
    String table =
        JobTypes.settings().stream()
            .map(
                setting ->
                    String.join(
                        " | ",
                        "| " + code(setting.key()),
                        setting.option() == null ? "" : code("--" + setting.option()),
                        code(setting.defaultText()),
                        setting.description() + " |\n"))
            .collect(Collectors.joining("", "|---|---|---|---|\n", ""));
    Files.writeString(Path.of("target/settings-table.md"), table);

    assertThat(Files.readString(Path.of("../docs/settings.md")))
        .as("the table in client/target/settings-table.md")
        .contains(table);
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsAValueOrAClearRefusal(
      @ForAll
          @NumericChars
          @Chars({'.', '-', ' ', ',', '=', 'g', 'm', 's', 'd', 'e'})
          @StringLength(max = 24)
          String text) {
    for (Setting<?> setting : JobTypes.settings()) {
      try {
        assertThat((Object) setting.parse(text, setting.key())).isNotNull();
      } catch (BadInputException refusal) {
        assertThat(refusal)
            .hasMessageStartingWith(setting.key() + " cannot be")
            .hasMessageNotContaining("For input string");
      }
    }
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text + "`";
  }
}
