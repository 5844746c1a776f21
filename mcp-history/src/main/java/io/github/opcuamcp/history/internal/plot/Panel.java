package io.github.opcuamcp.history.internal.plot;

import io.github.opcuamcp.history.internal.timeline.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lines that share a value axis.
 *
 * @param states the names of the values, if it shows one state as bands and no measurement
 */
record Panel(
    String axisTitle, Optional<Map<Long, String>> states, List<Line> lines, Limits limits) {
  /** A stepped line keeps each value until the next point. */
  record Line(String name, List<Trace.Point> points, boolean stepped) {}
}
