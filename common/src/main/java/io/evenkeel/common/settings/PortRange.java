package io.evenkeel.common.settings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ports that a listener may take. Port 0 is any free one. */
public record PortRange(int first, int last) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,5})(?:\\s*-\\s*(\\d{1,5}))?");

  public PortRange {
    if (first < 0 || last < first || last > 65_535) {
      throw new IllegalArgumentException("a port from 0 to 65535, or a rising range of them");
    }
  }

  public static PortRange parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new IllegalArgumentException("a port or a range, such as 41000-41100");
    }
    int first = Integer.parseInt(form.group(1));
    return new PortRange(first, form.group(2) == null ? first : Integer.parseInt(form.group(2)));
  }

  @Override
  public String toString() {
    return first + "-" + last;
  }
}
