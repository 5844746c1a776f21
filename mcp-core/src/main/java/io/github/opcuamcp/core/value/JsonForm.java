package io.github.opcuamcp.core.value;

/** The three JSON forms of a value. */
public enum JsonForm {
  /** OPC 10000-6, 5.4: defaults are left out, and enumerations are numbers. */
  COMPACT,
  /** OPC 10000-6, 5.4: every field is written, and enumerations carry their names. */
  VERBOSE,
  /** What a person would write: bare values, nested arrays, names for statuses. */
  PLAIN
}
