package io.github.opcuamcp.recorder.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.subscription.Grant;
import io.github.opcuamcp.core.internal.platform.subscription.Item;
import io.github.opcuamcp.core.internal.platform.subscription.Listener;
import io.github.opcuamcp.core.internal.platform.subscription.Receipt;
import io.github.opcuamcp.core.internal.platform.variable.Labelled;
import io.github.opcuamcp.core.internal.platform.variable.Labels;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.SessionExtras;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.EventRow;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Series;
import io.github.opcuamcp.recorder.internal.store.Values;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.jspecify.annotations.Nullable;

/**
 * One subscription, for those nodes of a recording that no other channel has. It lasts across
 * reconnects. Once it has lost something that only a new subscription can restate, it ends, and its
 * recording opens another.
 */
final class Channel implements Listener {
  private static final Duration LOOKUP = Duration.ofMinutes(2);
  private static final Duration QUEUE_SPAN = Duration.ofSeconds(10);
  private static final int EVENT_QUEUE = 1000;

  /** An item, and what has come for it in the current message. */
  private static final class Line {
    final Lookup.Described node;
    final Track track;
    final List<Values.Packed> values = new ArrayList<>();
    final List<EventRow> events = new ArrayList<>();
    @Nullable Grant grant;
    double deadband;
    boolean overflowed;

    Line(Lookup.Described node, Track track) {
      this.node = node;
      this.track = track;
    }
  }

  private final String feed = UUID.randomUUID().toString();
  private final Claims claims;
  private final Backlog backlog;
  private final Clock clock;
  private final List<Target> targets;
  private final boolean temporary;

  // Only the subscription's thread changes these. The lock is never held while a server is asked.
  private final Set<Line> touched = new LinkedHashSet<>();
  private IdentityHashMap<Item, Line> lines = new IdentityHashMap<>();
  private List<Line> notifiers = List.of();
  private Timeline timeline = new Timeline();
  private @Nullable SessionExtras session;
  private @Nullable Receipt receipt;
  private Optional<UInteger> subscription = Optional.empty();
  private long askedAt;
  private long shift;
  private long heard;
  private boolean running;
  private boolean ended;

  private volatile List<Series.Key> wanted = List.of();
  private volatile List<String> problems = List.of();
  private volatile boolean incomplete;
  private volatile boolean lookedUp;
  private volatile Optional<ToolException> outage = Optional.empty();

  Channel(Claims claims, Backlog backlog, Clock clock, List<Target> targets, boolean temporary) {
    this.claims = claims;
    this.backlog = backlog;
    this.clock = clock;
    this.targets = targets;
    this.temporary = temporary;
  }

  private long now() {
    return Ticks.of(clock.instant());
  }

  /** Looks the nodes up on a new session. */
  List<Item> items(UaSession borrowed) {
    SessionExtras asking = SessionExtras.of(borrowed).detached(LOOKUP);
    var lookup = new Lookup(asking);
    List<Lookup.Found> found = lookup.find(claims.meet(asking, targets));
    claims.pin(targets, asking.namespaces(), found);
    List<String> faults = new ArrayList<>(lookup.problems());
    List<Lookup.Found> own;
    synchronized (this) {
      own = ended ? List.of() : claims.claim(this, found, faults::add);
    }
    var described = new IdentityHashMap<Item, Line>();
    List<Item> items = new ArrayList<>();
    for (Lookup.Described node : lookup.describe(own)) {
      var line = new Line(node, claims.track(node.found().key()));
      items.add(item(line));
      described.put(items.get(items.size() - 1), line);
    }
    var fresh = new Timeline();
    if (asking
                .read(List.of(Requests.value(NodeIds.Server_ServerStatus_CurrentTime)))
                .get(0)
                .value()
                .value()
            instanceof DateTime time
        && Ticks.of(time) != Ticks.NONE) {
      fresh.observe(Ticks.of(time), now());
    }
    synchronized (this) {
      session = asking;
      lines = described;
      timeline = fresh;
      shift = Long.MIN_VALUE;
      askedAt = now();
      wanted = found.stream().map(Lookup.Found::key).toList();
      incomplete = !lookup.problems().isEmpty();
      problems = List.copyOf(faults);
      return ended ? List.of() : items;
    }
  }

  private static Item item(Line line) {
    Lookup.Found found = line.node.found();
    if (found.key().events()) {
      return new Item.Events(found.key().node(), unused -> EventRows.filter(), EVENT_QUEUE);
    }
    Duration sampling = found.target().sampling();
    // A state must not lose a change, and servers refuse a deadband for what is no number.
    line.deadband = line.node.facts().kind() == Meaning.Kind.NUMBER ? found.target().deadband() : 0;
    return new Item.Value(
        found.key().node(),
        sampling,
        (int) Math.max(10, QUEUE_SPAN.toMillis() / Math.max(10, sampling.toMillis())),
        line.deadband);
  }

  @Override
  public synchronized void granted(Item item, Grant grant) {
    Line line = requireNonNull(lines.get(item));
    line.grant = grant;
    if (!ended) {
      Facts facts =
          line.track.granted(
              line.node.facts().with(grant, grant.polled() ? 0 : line.deadband),
              Ticks.instant(askedAt));
      if (!running) {
        // Retention forgets an idle series whose feed it does not know, and the first message may
        // be seconds away.
        backlog.add(
            part ->
                part.beat(
                    feed, catalog -> catalog.beat(claims.server(), feed, Ticks.NONE, Ticks.NONE)));
      }
      backlog.add(
          part ->
              part.first(
                  catalog ->
                      line.track.identify(
                          catalog.register(
                              claims.server(), line.node.found().key(), temporary, feed, facts))));
    }
  }

  @Override
  public synchronized void refused(Item item, StatusCode status) {
    claims.release(this, requireNonNull(lines.remove(item)).node.found().key());
    problems =
        Stream.concat(
                problems.stream(),
                Stream.of(
                    item.node()
                        + " is not recorded: the server refused it with "
                        + Statuses.name(status)
                        + ". It is asked again from time to time."))
            .toList();
  }

  @Override
  public void started(Optional<UInteger> id) {
    synchronized (this) {
      subscription = id;
      notifiers = lines.values().stream().filter(line -> line.node.found().key().events()).toList();
      running = !ended;
      outage = Optional.empty();
      lookedUp = true;
    }
    refresh();
  }

  private SessionExtras session() {
    return requireNonNull(session).detached(LOOKUP);
  }

  private void refresh() {
    if (!notifiers.isEmpty()) {
      subscription.ifPresent(
          id -> EventRows.refresh(session().detached(Duration.ofSeconds(3)), id));
    }
  }

  private Line received(Item item, Receipt latest) {
    if (!latest.equals(receipt)) {
      receipt = latest;
      latest
          .publishTime()
          .ifPresent(sent -> timeline.observe(Ticks.of(sent), Ticks.of(latest.time())));
    }
    Line line = requireNonNull(lines.get(item));
    touched.add(line);
    return line;
  }

  @Override
  public void value(Item.Value item, DataValue value, Receipt latest) {
    Line line = received(item, latest);
    Labels labels = line.node.labels();
    Optional<String> label = Optional.empty();
    if (line.node.facts().labels().isEmpty()) {
      label =
          value.value().value() instanceof ExtensionObject
              ? Labelled.of(session(), labels, value.value()).label()
              : labels.label(value.value().value());
    }
    line.values.add(Values.pack(value, () -> session().values(), label));
  }

  @Override
  public void event(Item.Events item, List<Variant> fields, Receipt latest) {
    Line line = received(item, latest);
    EventRows.of(fields, session().values(), timeline, Ticks.of(latest.time()))
        .ifPresent(line.events::add);
  }

  @Override
  public void gap(Listener.Gap cause, Optional<Item> item) {
    if (cause == Listener.Gap.LOST_MESSAGE || item.isEmpty()) {
      // A value that changed in that message and then stays is never sent again.
      end(Cause.LOST_MESSAGE);
    } else {
      Line line = requireNonNull(lines.get(item.get()));
      line.overflowed = true;
      touched.add(line);
    }
  }

  @Override
  public void heard(Instant time, boolean idle) {
    long received = Ticks.of(time);
    long sent =
        Optional.ofNullable(receipt)
            .flatMap(Receipt::publishTime)
            .map(at -> timeline.ofServer(Ticks.of(at)))
            .filter(at -> at <= received + Timeline.TOLERANCE && at > heard - Timeline.TOLERANCE)
            .orElseGet(() -> timeline.ofHost(received));
    boolean lostEvents = notifiers.stream().anyMatch(line -> line.overflowed);
    if (backlog.isFull()) {
      end(Cause.STORE_SLOW);
    }
    synchronized (this) {
      if (running) {
        backlog.add(
            part -> {
              notifiers.stream()
                  .filter(line -> line.track.inGap())
                  .forEach(line -> part.add(line.track, Row.listening(line.track.resume(sent))));
              touched.forEach(line -> store(line, part, sent, received));
              part.beat(feed, catalog -> catalog.beat(claims.server(), feed, sent, received));
            });
        heard = sent;
        if (shift != timeline.shiftSeconds()) {
          shift = timeline.shiftSeconds();
          claims.shifted(shift);
        }
      }
    }
    forgetMessage();
    if (lostEvents) {
      refresh();
    }
  }

  private void forgetMessage() {
    for (Line line : touched) {
      line.values.clear();
      line.events.clear();
      line.overflowed = false;
    }
    touched.clear();
    receipt = null;
  }

  private void store(Line line, Backlog.Part part, long sent, long received) {
    Track track = line.track;
    long queue = requireNonNull(line.grant).queueSize();
    boolean full =
        !line.overflowed && queue > 1 && line.values.size() + line.events.size() >= queue;
    line.events.forEach(event -> part.add(track, event));
    if (line.node.found().key().events() && (line.overflowed || full)) {
      track
          .interrupt(heard, full ? Cause.POSSIBLE_OVERFLOW : Cause.QUEUE_OVERFLOW)
          .ifPresent(gap -> part.add(track, gap));
      part.add(track, Row.listening(track.resume(sent)));
    }
    long since = timeline.ofHost(askedAt);
    for (int i = 0; i < line.values.size(); i++) {
      Values.Packed value = line.values.get(i);
      boolean flagged = line.overflowed && new StatusCode(value.status()).isOverflowSet();
      // A server that flags nothing may have dropped the oldest values or the newest.
      if (flagged || (full && (i == 0 || i == line.values.size() - 1))) {
        track
            .interrupt(
                i == 0 ? heard : Ticks.NONE,
                flagged ? Cause.QUEUE_OVERFLOW : Cause.POSSIBLE_OVERFLOW)
            .ifPresent(gap -> part.add(track, gap));
      }
      long source = value.source() == Ticks.NONE ? Ticks.NONE : timeline.ofServer(value.source());
      part.add(track, value.at(track.file(source, sent, since), received));
    }
  }

  @Override
  public void interrupted(ToolException cause) {
    forgetMessage();
    synchronized (this) {
      outage = Optional.of(cause);
      mark(Cause.CONNECTION_LOST);
    }
  }

  private void mark(Cause cause) {
    if (running) {
      running = false;
      backlog.add(
          part ->
              lines
                  .values()
                  .forEach(
                      line ->
                          line.track
                              .interrupt(heard, cause)
                              .ifPresent(gap -> part.add(line.track, gap))));
    }
  }

  /** Marks the gap and lets go of the series. Nothing that it hears later counts. */
  synchronized void end(Cause cause) {
    if (!ended) {
      ended = true;
      mark(cause);
      backlog.add(part -> part.beat(feed, catalog -> catalog.endFeed(feed)));
      claims.release(this);
    }
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /** True if it has started, and found nothing to do. */
  synchronized boolean isEmpty() {
    return running && lines.isEmpty();
  }

  boolean hasLookedUp() {
    return lookedUp;
  }

  /** True if every node that it found is recorded, by whichever channel. */
  boolean isCovered() {
    return claims.hasAll(wanted);
  }

  /** True if a target led to nothing. */
  boolean isIncomplete() {
    return incomplete;
  }

  List<String> problems() {
    return problems;
  }

  Optional<ToolException> outage() {
    return outage;
  }
}
