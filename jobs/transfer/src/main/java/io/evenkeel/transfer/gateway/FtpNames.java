package io.evenkeel.transfer.gateway;

import java.util.regex.Pattern;

/**
 * An FTP command cannot hold a control character, or end in a space. Those are shown as Unicode's
 * pictures of them, so that every file has a name that fetches it and no other.
 */
final class FtpNames {
  private static final int PICTURES = 0x2400;
  private static final Pattern ILLEGAL = Pattern.compile("[\\x00-\\x1f]|\\A | \\z");
  private static final Pattern PICTURE = Pattern.compile("[\\x{2401}-\\x{2420}]");

  private FtpNames() {}

  static String escape(String name) {
    return ILLEGAL
        .matcher(name)
        .replaceAll(illegal -> Character.toString(PICTURES + illegal.group().charAt(0)));
  }

  static String unescape(String escaped) {
    return PICTURE
        .matcher(escaped)
        .replaceAll(picture -> Character.toString(picture.group().charAt(0) - PICTURES));
  }
}
