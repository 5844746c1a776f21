package io.github.opcuamcp.core.settings;

import java.util.Locale;

/** How CSV files are written. */
public enum CsvForm {
  RFC4180,
  /** With a byte order mark, semicolons and decimal commas, as Excel wants in most of Europe. */
  EXCEL_SEMICOLON;

  /** The name in settings. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
