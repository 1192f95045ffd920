package io.evenkeel.transfer.gateway;

/** Text within HTML or XML. */
final class XmlEscaper {
  private XmlEscaper() {}

  static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
