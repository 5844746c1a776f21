package io.github.opcuamcp.recorder.internal.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.internal.platform.subscription.Subscription;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Recording;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Series;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The time in which this process alone records one server. Only the writer's thread uses it. */
final class Tenure {
  private static final String SETTINGS = "";
  private static final int MAX_PROBLEMS = 20;

  private final Claims claims;
  private final Backlog backlog;
  private final Clock clock;
  private final Function<Channel, Subscription> subscribe;
  private final Map<String, Job> jobs = new LinkedHashMap<>();

  /** Marks the gap that the last holder could not. */
  Tenure(
      Link link,
      String server,
      Plan plan,
      String cause,
      Backlog backlog,
      Clock clock,
      Function<Channel, Subscription> subscribe) {
    this.backlog = backlog;
    this.clock = clock;
    this.subscribe = subscribe;
    var catalog = new Catalog(link);
    var rows = new Rows(link);

    List<Series> stored = catalog.series(server);
    Map<Long, List<Row>> gaps = new TreeMap<>();
    stored.stream()
        .filter(Series::isOpen)
        .forEach(series -> gaps.put(series.id(), List.of(Row.gap(series.knownUntil(), cause))));
    rows.prepare(gaps.values());
    link.transaction(
        () -> {
          rows.add(gaps);
          catalog.endFeeds(server);
        });
    claims = new Claims(server, plan.maxItems(server), backlog, catalog.origin(server), stored);
    if (!plan.targetsOf(server).isEmpty()) {
      jobs.put(SETTINGS, job(plan.targetsOf(server), false));
    }
  }

  private Job job(List<Target> targets, boolean temporary) {
    return new Job(() -> new Channel(claims, backlog, clock, targets, temporary), subscribe);
  }

  /** Brings the subscriptions in line with the recordings that run now. */
  void supervise(Catalog catalog, List<Recording> recordings, long now) {
    Set<String> ids = recordings.stream().map(Recording::id).collect(toSet());
    for (String id : List.copyOf(jobs.keySet())) {
      if (!id.equals(SETTINGS) && !ids.contains(id)) {
        requireNonNull(jobs.remove(id)).end(Cause.RECORDING_ENDED);
        jobs.values().forEach(Job::retrySoon);
      }
    }
    for (Recording recording : Lists.reverse(recordings)) {
      Recording.Order order = recording.order();
      Duration sampling = Duration.ofMillis(order.samplingMs());
      jobs.computeIfAbsent(
          recording.id(),
          unused ->
              job(
                  order.nodes().stream()
                      .map(node -> Target.of(Target.Kind.VARIABLE, node, sampling))
                      .toList(),
                  true));
    }
    if (outage().filter(cause -> cause.is(ErrorKind.DENIED)).isPresent()
        && catalog.origin(claims.server()).applicationUri().isEmpty()) {
      claims.acceptNext();
    }
    for (Job job : jobs.values()) {
      job.supervise(now);
      // The settings, and then the older recording, have the first claim on a node and on maxItems.
      if (!job.hasLookedUp()) {
        break;
      }
    }
  }

  private Optional<ToolException> outage() {
    return jobs.values().stream().flatMap(job -> job.outage().stream()).findFirst();
  }

  List<String> problems() {
    List<String> all =
        Stream.concat(
                outage().stream()
                    .map(
                        cause ->
                            "Nothing is recorded now. "
                                + (cause.statusCode().equals(Optional.of("BadNoCommunication"))
                                    ? "The connection was lost, and is tried again each second."
                                    : Recorder.text(cause))),
                jobs.values().stream().flatMap(job -> job.problems().stream()))
            .distinct()
            .toList();
    return all.size() <= MAX_PROBLEMS
        ? all
        : Stream.concat(
                all.stream().limit(MAX_PROBLEMS),
                Stream.of((all.size() - MAX_PROBLEMS) + " more nodes are not recorded."))
            .toList();
  }

  int items() {
    return claims.count();
  }

  void end(Cause cause) {
    jobs.values().forEach(job -> job.end(cause));
  }
}
