package io.github.opcuamcp.history.internal.changes;

import io.github.opcuamcp.core.tool.SnakeCase;

/**
 * One departure of a signal from its baseline.
 *
 * @param size in standard deviations of the baseline; infinite where that did not vary
 * @param familiar true if the baseline holds the like, such as a short stop
 * @param needsDataUntil for a silence, which is a change only if the archive went on until then;
 *     else 0
 */
record Finding(
    Kind kind,
    long onset,
    double before,
    double after,
    double size,
    boolean familiar,
    long needsDataUntil) {
  /** How it changed. */
  @SnakeCase
  enum Kind {
    STEP,
    RAMP,
    SPIKE,
    SPREAD,
    STUCK,
    STATE,
    EDIT,
    QUALITY
  }

  static Finding exact(Kind kind, long onset, double before, double after, boolean familiar) {
    return new Finding(kind, onset, before, after, Double.POSITIVE_INFINITY, familiar, 0);
  }
}
