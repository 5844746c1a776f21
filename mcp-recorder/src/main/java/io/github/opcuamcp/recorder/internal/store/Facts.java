package io.github.opcuamcp.recorder.internal.store;

import com.google.common.collect.Maps;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Times;
import io.github.opcuamcp.core.signal.Meaning;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.subscription.Grant;
import io.github.opcuamcp.core.subscription.Granted;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What is needed to read a series while its server is off.
 *
 * @param above the nodes that it lies below
 * @param earlier the units, labels and deadbands that have been replaced, oldest first
 */
public record Facts(
    String name,
    Optional<String> unit,
    NodeAddress type,
    int valueRank,
    Meaning.Kind kind,
    Map<String, String> labels,
    List<NodeAddress> above,
    double deadband,
    Optional<Granted> granted,
    Optional<List<Earlier>> earlier) {
  private static final int MAX_EARLIER = 10;

  /** What a series meant up to a time, as far as that differs from what came next. */
  public record Earlier(
      Instant until,
      Optional<String> unit,
      Map<String, String> labels,
      Optional<Double> deadband) {}

  public Facts(
      String name,
      Optional<String> unit,
      NodeAddress type,
      int valueRank,
      Meaning.Kind kind,
      Map<String, String> labels,
      List<NodeAddress> above,
      double deadband,
      Optional<Granted> granted) {
    this(name, unit, type, valueRank, kind, labels, above, deadband, granted, Optional.empty());
  }

  /**
   * These facts in place of older ones. What the server no longer gives is kept, since one that has
   * just started may not have its properties yet.
   */
  public Facts after(Facts old, Instant now) {
    var replaced =
        new Earlier(
            now.truncatedTo(ChronoUnit.MILLIS),
            old.unit.filter(before -> !unit.orElse(before).equals(before)),
            Maps.filterEntries(
                old.labels,
                label ->
                    !labels
                        .getOrDefault(label.getKey(), label.getValue())
                        .equals(label.getValue())),
            Optional.of(old.deadband).filter(band -> band > deadband));
    List<Earlier> all = new ArrayList<>(old.earlier.orElse(List.of()));
    if (replaced.unit().isPresent()
        || replaced.deadband().isPresent()
        || !replaced.labels().isEmpty()) {
      all.add(replaced);
    }
    Map<String, String> names = new LinkedHashMap<>(old.labels);
    names.putAll(labels);
    return new Facts(
        name,
        unit.or(old::unit),
        type,
        valueRank,
        labels.isEmpty() && type.equals(old.type) && valueRank == old.valueRank ? old.kind : kind,
        type.equals(old.type) ? names : labels,
        above,
        deadband,
        granted,
        Optional.of(List.copyOf(all.subList(Math.max(0, all.size() - MAX_EARLIER), all.size())))
            .filter(list -> !list.isEmpty()));
  }

  /**
   * The unit of the samples from a time on, such as {@code bar (psi before 2026-03-01T12:00:00Z)}.
   */
  public Optional<String> unitSince(long time) {
    return unit.map(now -> since(time, now, Earlier::unit));
  }

  /** A state's name as it was at a time. */
  public Optional<String> labelAt(long time, String number) {
    return earlier.orElse(List.of()).stream()
        .filter(each -> Ticks.of(each.until()) > time)
        .flatMap(each -> Stream.ofNullable(each.labels().get(number)))
        .findFirst()
        .or(() -> Optional.ofNullable(labels.get(number)));
  }

  /** Says which states have been renamed after a time. */
  public List<String> renamedSince(long time) {
    return earlier.orElse(List.of()).stream()
        .filter(each -> Ticks.of(each.until()) > time)
        .flatMap(
            each ->
                each.labels().entrySet().stream()
                    .map(
                        old ->
                            "The state "
                                + old.getKey()
                                + ", now "
                                + Json.excerpt(String.valueOf(labels.get(old.getKey())))
                                + ", was called "
                                + Json.excerpt(old.getValue())
                                + " before "
                                + Times.text(each.until())
                                + "."))
        .toList();
  }

  private String since(long time, String now, Function<Earlier, Optional<String>> text) {
    List<String> before =
        earlier.orElse(List.of()).stream()
            .filter(each -> Ticks.of(each.until()) + Ticks.PER_SECOND > time)
            .flatMap(
                each ->
                    text
                        .apply(each)
                        .map(old -> old + " before " + each.until().truncatedTo(ChronoUnit.SECONDS))
                        .stream())
            .toList();
    return before.isEmpty() ? now : now + " (" + String.join(", ", before) + ")";
  }

  /** The widest that samples from a time on were kept with. */
  public double deadbandSince(long time) {
    return earlier.orElse(List.of()).stream()
        .filter(each -> Ticks.of(each.until()) + Ticks.PER_SECOND > time)
        .flatMap(each -> each.deadband().stream())
        .reduce(deadband, Math::max);
  }

  public boolean isPolled() {
    return granted.filter(Granted::polled).isPresent();
  }

  public Facts with(Grant grant, double appliedDeadband) {
    return new Facts(
        name,
        unit,
        type,
        valueRank,
        kind,
        labels,
        above,
        appliedDeadband,
        Optional.of(Granted.of(grant)),
        earlier);
  }

  /** How far before a heartbeat a change can lie that has not been sent yet, in ticks. */
  public long margin() {
    return granted
        .map(
            given ->
                (long)
                    ((given.samplingIntervalMs() + given.publishingIntervalMs()) * Ticks.PER_MILLI))
        .orElse(0L);
  }

  /**
   * The age at which a heartbeat is overdue: three idle publishing cycles, and the way to the
   * store.
   */
  public long patience() {
    return 2 * Ticks.PER_SECOND
        + granted
            .map(given -> (long) (3 * given.publishingIntervalMs() * Ticks.PER_MILLI))
            .orElse(0L);
  }
}
