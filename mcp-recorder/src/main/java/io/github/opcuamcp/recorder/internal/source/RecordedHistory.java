package io.github.opcuamcp.recorder.internal.source;

import static java.util.stream.Collectors.toSet;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Origin;
import io.github.opcuamcp.recorder.internal.store.Recording;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Series;
import io.github.opcuamcp.recorder.internal.store.Store;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The source {@code recorder}. It needs only the store. */
public final class RecordedHistory implements HistorySource {
  private static final Duration ASKING = Duration.ofSeconds(3);

  private final Store store;
  private final Servers servers;
  private final CoreSettings settings;
  private final Clock clock;

  @Inject
  RecordedHistory(Store store, Servers servers, CoreSettings settings, Clock clock) {
    this.store = store;
    this.servers = servers;
    this.settings = settings;
    this.clock = clock;
  }

  @Override
  public String name() {
    return "recorder";
  }

  @Override
  public Signal describe(SignalRef variable, String argument, ToolCall call) {
    return new RecordedSignal(variable.node(), find(variable, false, call));
  }

  @Override
  public Events events(SignalRef notifier, ToolCall call) {
    return new RecordedEvents(find(notifier, true, call));
  }

  @Override
  public List<SignalRef> below(SignalRef node, ToolCall call) {
    String server;
    try {
      server = Plan.key(servers.select(node.server(), call.caller()));
    } catch (ToolException e) {
      if (e.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)) {
        return List.of();
      }
      throw e;
    }
    return store
        .read(
            link -> {
              var catalog = new Catalog(link);
              List<NodeAddress> meant = meanings(node.node(), catalog.origin(server));
              Set<NodeAddress> ordered =
                  catalog.recordings(server, Ticks.NONE).stream()
                      .map(Recording::order)
                      .filter(order -> order.below().filter(meant::contains).isPresent())
                      .flatMap(order -> order.nodes().stream())
                      .collect(toSet());
              return catalog.series(server).stream()
                  .filter(
                      series ->
                          !series.key().events()
                              && (ordered.contains(series.key().node())
                                  || !Collections.disjoint(series.facts().above(), meant)))
                  .map(series -> new SignalRef(node.server(), series.key().node()))
                  .toList();
            })
        .orElse(List.of());
  }

  /** An index means what it does on the server now, and else what it did in the settings. */
  private static List<NodeAddress> meanings(NodeAddress node, Origin origin) {
    NodeAddress plain = origin.table().resolve(node).map(origin.table()::portable).orElse(node);
    return Stream.concat(Stream.of(plain), Stream.ofNullable(origin.pins().get(node.toString())))
        .toList();
  }

  private Snapshot find(SignalRef reference, boolean events, ToolCall call) {
    String name = servers.select(reference.server(), call.caller());
    String server = Plan.key(name);
    Snapshot snapshot =
        store
            .read(
                link -> {
                  var catalog = new Catalog(link);
                  Origin origin = catalog.origin(server);
                  long now = Ticks.of(clock.instant());
                  return meanings(reference.node(), origin).stream()
                      .flatMap(
                          node -> catalog.series(server, new Series.Key(node, events)).stream())
                      .findFirst()
                      .map(
                          series ->
                              new Snapshot(
                                  store,
                                  call,
                                  origin,
                                  series,
                                  new Rows(link).unmarked(server, series, now),
                                  now));
                })
            .flatMap(found -> found)
            .orElseThrow(
                () ->
                    new ToolException(
                            ErrorKind.CAPABILITY_NOT_SUPPORTED,
                            "The recorder has "
                                + (events ? "no events of " : "no values of ")
                                + Json.excerpt(reference.node().toString())
                                + " on "
                                + name
                                + ".")
                        .withHint(
                            "list_recordings shows what it has. "
                                + (events
                                    ? "An events entry in the server's record list"
                                    : "start_recording")
                                + " records from now on."));
    requireSameServer(name, snapshot.origin(), call);
    return snapshot;
  }

  /**
   * Hosts that share a store may use one name for different servers. Another address is the only
   * sign of that.
   */
  private void requireSameServer(String name, Origin origin, ToolCall call) {
    if (settings.servers().stream()
        .anyMatch(
            server ->
                server.name().equalsIgnoreCase(name)
                    && !server.url().toString().equals(origin.url()))) {
      UaSession session;
      try {
        session = servers.borrow(name, call.detached(ASKING));
      } catch (ToolException e) {
        // A recording must be readable while its server is off.
        return;
      }
      origin.require(session);
    }
  }
}
