package io.github.opcuamcp.tia.internal.bridge.rows;

import io.github.opcuamcp.core.tool.TextForm;

/** A dotted IPv4 address. Leading zeros are refused, since some programs read them as octal. */
@TextForm
public record Ipv4(String text) {
  private static final String BYTE = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";

  static Ipv4 parse(String text) {
    if (!text.matches(BYTE + "(\\." + BYTE + "){3}")) {
      throw new IllegalArgumentException("must be an IPv4 address such as 192.168.0.1");
    }
    return new Ipv4(text);
  }

  @Override
  public String toString() {
    return text;
  }
}
