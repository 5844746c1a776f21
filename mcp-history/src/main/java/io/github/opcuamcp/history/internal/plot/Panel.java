package io.github.opcuamcp.history.internal.plot;

import io.github.opcuamcp.history.internal.archive.Limits;
import java.util.List;
import java.util.Map;

/**
 * Lines that share a value axis.
 *
 * @param states the names of the values, if the lines show a state and not a measurement
 */
record Panel(String axisTitle, Map<Long, String> states, List<Line> lines, Limits limits) {
  /** A stepped line keeps each value until the next point. */
  record Line(String name, List<Trace.Point> points, boolean stepped) {}
}
