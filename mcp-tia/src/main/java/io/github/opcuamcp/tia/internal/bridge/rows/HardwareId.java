package io.github.opcuamcp.tia.internal.bridge.rows;

import io.github.opcuamcp.core.tool.TextForm;

/** The identifier of a CPU or module in the catalog (Gd5). */
@TextForm
record HardwareId(String text) {
  static HardwareId parse(String text) {
    if (!text.matches("OrderNumber:.+/V[0-9]+\\.[0-9]+")) {
      throw new IllegalArgumentException(
          "must have the form OrderNumber:6ES7 214-1AG40-0XB0/V4.5, with a slash before the version; see tia_catalog");
    }
    return new HardwareId(text);
  }

  @Override
  public String toString() {
    return text;
  }
}
