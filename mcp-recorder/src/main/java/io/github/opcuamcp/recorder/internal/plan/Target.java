package io.github.opcuamcp.recorder.internal.plan;

import io.github.opcuamcp.core.address.NodeAddress;
import java.time.Duration;

/**
 * One entry of what to record.
 *
 * @param place where it stands in the settings file, or empty
 * @param meant where its id led when it was first recorded, or empty
 */
public record Target(
    Kind kind,
    NodeAddress node,
    String match,
    Duration sampling,
    double deadband,
    String place,
    String meant) {
  public static final Duration DEFAULT_SAMPLING = Duration.ofMillis(100);

  /** What the node stands for. */
  public enum Kind {
    VARIABLE,
    BELOW,
    EVENTS
  }

  public Target {
    if (sampling.isNegative() || sampling.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("sampling must be from 0ms to 1d");
    } else if (!Double.isFinite(deadband) || deadband < 0) {
      throw new IllegalArgumentException("deadband must be 0 or more");
    }
  }

  public Target(Kind kind, NodeAddress node, String match, Duration sampling, double deadband) {
    this(kind, node, match, sampling, deadband, "", "");
  }

  public Target at(String line) {
    return new Target(kind, node, match, sampling, deadband, line, meant);
  }

  public Target meaning(NodeAddress id, String path) {
    return new Target(kind, id, match, sampling, deadband, place, path);
  }

  /** Its node, as a problem names it. */
  public String subject() {
    return node + (place.isEmpty() ? "" : " (" + place + ")");
  }

  public static Target of(Kind kind, NodeAddress node, Duration sampling) {
    return new Target(kind, node, "*", sampling, 0);
  }
}
