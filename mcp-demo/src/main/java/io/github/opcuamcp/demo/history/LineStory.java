package io.github.opcuamcp.demo.history;

import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import io.github.opcuamcp.demo.plant.PlantNamespace;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * What happened on a line. Each day it pauses at noon to be loaded. On line 2, last night, the
 * oven's heater stuck on, the line stopped with a fault, and the sensor dropped out for a while.
 */
final class LineStory {
  static final long MINUTE = 60_000;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  private static final int STOPPED = 0;
  private static final int STARTING = 1;
  private static final int RUNNING = 2;
  private static final int FAULT = 3;
  private static final long LOADING = 20 * MINUTE;

  private final PlantNamespace plant;
  private final String line;
  private final double target;
  private final long now;
  private final OptionalLong incident;
  private final SortedMap<Long, Integer> states = new TreeMap<>();
  private final SortedMap<Long, Boolean> door = new TreeMap<>();
  private final SortedMap<Long, Map<String, Object>> events = new TreeMap<>();

  LineStory(PlantNamespace plant, int number, long start, long now) {
    this.plant = plant;
    this.now = now;
    line = "Line" + number;
    target =
        (Double)
            requireNonNull(plant.variableAt(line + ".Oven.Setpoint").getValue().value().value());
    // The latest night that is over, so that the story is whole whenever the plant starts.
    incident =
        number == 2
            ? OptionalLong.of((now - 6 * HOUR) / DAY * DAY + 2 * HOUR)
            : OptionalLong.empty();
    states.put(start, RUNNING);
    door.put(start, false);
    // The lines' events are a second apart, since the server's log holds one for each time.
    for (long noon = start + 12 * HOUR + number * 1000L; isOver(noon); noon += DAY) {
      states.putAll(
          Map.of(noon, STOPPED, noon + LOADING, STARTING, noon + LOADING + 5 * MINUTE, RUNNING));
      door.putAll(Map.of(noon, true, noon + LOADING, false));
      event(noon, "Oven", 100, "Door opened for loading");
      event(noon + LOADING + 5 * MINUTE, "Conveyor", 100, "Line running");
    }
    incident.ifPresent(this::tellIncident);
  }

  private boolean isOver(long noon) {
    return noon + HOUR < now;
  }

  private void tellIncident(long begin) {
    states.putAll(
        Map.of(
            begin + 24 * MINUTE,
            FAULT,
            begin + 62 * MINUTE,
            STARTING,
            begin + 67 * MINUTE,
            RUNNING));
    alarm(begin + 13 * MINUTE, 700, "Oven temperature above 230 °C", true);
    event(begin + 24 * MINUTE, "Oven", 900, "Heater contactor stuck; line stopped");
    alarm(begin + 36 * MINUTE, 300, "Oven temperature back below 230 °C", false);
    event(begin + 48 * MINUTE, "Oven", 500, "Thermocouple disconnected");
    event(begin + 62 * MINUTE, "Oven", 200, "Contactor replaced; fault reset");
  }

  private Map<String, Object> event(long time, String source, int severity, String message) {
    Map<String, Object> event =
        new HashMap<>(
            Map.of(
                "EventId",
                ByteString.of(ByteBuffer.allocate(Long.BYTES).putLong(time).array()),
                "EventType",
                NodeIds.BaseEventType,
                "SourceNode",
                plant.id(line + "." + source),
                "SourceName",
                line + "." + source,
                "Time",
                stamp(time),
                "Message",
                LocalizedText.english(message),
                "Severity",
                ushort(severity)));
    events.put(time, event);
    return event;
  }

  private void alarm(long time, int severity, String message, boolean active) {
    event(time, "Oven", severity, message)
        .putAll(
            Map.of(
                "EventType",
                NodeIds.ExclusiveLevelAlarmType,
                "ConditionName",
                "OverTemperature",
                "ActiveState/Id",
                active,
                "AckedState/Id",
                !active,
                "Retain",
                active));
  }

  SortedMap<Long, Map<String, Object>> events() {
    return events;
  }

  double target() {
    return target;
  }

  Timeline<DataValue> state() {
    return changes(states, state -> state);
  }

  Timeline<DataValue> running() {
    return changes(states, state -> state == RUNNING);
  }

  Timeline<DataValue> speed() {
    return changes(states, state -> state == RUNNING ? 0.4 : state == STARTING ? 0.15 : 0.0);
  }

  Timeline<DataValue> doorOpen() {
    return changes(door, open -> open);
  }

  private static <T> Timeline<DataValue> changes(
      SortedMap<Long, T> changes, Function<T, Object> value) {
    SortedMap<Long, DataValue> samples = new TreeMap<>();
    changes.forEach((time, state) -> samples.put(time, sample(time, value.apply(state))));
    return Timeline.of(samples);
  }

  DataValue temperature(long time) {
    double value = target + 1.1 * Math.sin(time / 310_000.0) + 0.4 * Math.sin(time / 47_000.0);
    long noon = (time - 12 * HOUR) / DAY * DAY + 12 * HOUR;
    if (isOver(noon)) {
      value -= pulse(time - noon, LOADING, 14);
    }
    if (incident.isPresent()) {
      long since = time - incident.getAsLong();
      if (since >= 48 * MINUTE && since < 58 * MINUTE) {
        return new DataValue(
            Variant.NULL_VALUE, new StatusCode(StatusCodes.Bad_SensorFailure), stamp(time), null);
      }
      value += pulse(since, 24 * MINUTE, 21);
    }
    return sample(time, Math.round(100 * value) / 100.0);
  }

  /** Rises evenly to its height, then dies away. */
  private static double pulse(long since, long rise, double height) {
    if (since < 0) {
      return 0;
    }
    return height
        * (since < rise ? (double) since / rise : Math.exp((rise - since) / (14.0 * MINUTE)));
  }

  static DataValue sample(long time, Object value) {
    return new DataValue(new Variant(value), StatusCode.GOOD, stamp(time), null);
  }

  private static DateTime stamp(long time) {
    return new DateTime(Instant.ofEpochMilli(time));
  }
}
