package io.evenkeel.common.settings;

import io.evenkeel.common.BadInputException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * One setting: its key, its default and its meaning.
 *
 * @param option its name on the command line, if it has one
 * @param valueName what stands for its value in help
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Setting<T>(
    String key,
    @Nullable String option,
    String valueName,
    String defaultText,
    Function<String, T> parser,
    String description) {

  public T in(Configuration configuration) {
    String text = configuration.getTrimmed(key, "");
    return parse(text.isEmpty() ? defaultText : text, key);
  }

  /** Reads a value; {@code origin} is what the user called it, for the error message. */
  public T parse(String text, String origin) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          origin + " cannot be '" + text + "': expected " + e.getMessage() + ".", e);
    }
  }
}
