package io.github.opcuamcp.recorder.internal.capture;

import static java.util.stream.Collectors.toSet;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Origin;
import io.github.opcuamcp.recorder.internal.store.Series;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Which channel records which series of one server, within its {@code maxItems}, and what is known
 * of that server.
 */
final class Claims {
  private final String server;
  private final int maxItems;
  private final Backlog backlog;
  private final Map<Series.Key, Track> tracks = new HashMap<>();
  private final Map<Series.Key, Object> owners = new HashMap<>();
  private Origin origin;

  Claims(String server, int maxItems, Backlog backlog, Origin origin, List<Series> stored) {
    this.server = server;
    this.maxItems = maxItems;
    this.backlog = backlog;
    this.origin = origin;
    stored.forEach(
        series ->
            tracks.put(
                series.key(),
                new Track(
                    series.isOpen() ? series.knownUntil() : series.last(),
                    Optional.of(series.facts()))));
  }

  String server() {
    return server;
  }

  /**
   * Checks who the server is, and gives the targets with their {@code ns=} ids as they were first
   * meant.
   */
  synchronized List<Target> meet(UaSession session, List<Target> targets) {
    origin.require(session);
    NamespaceMap table = session.namespaces();
    Map<String, NodeAddress> pins = new TreeMap<>(origin.pins());
    List<Target> pinned = new ArrayList<>();
    for (Target target : targets) {
      NodeAddress node = target.node();
      if (node.namespaceIndex() != 0) {
        node = pins.getOrDefault(node.toString(), table.portable(node));
      }
      pinned.add(
          new Target(target.kind(), node, target.match(), target.sampling(), target.deadband()));
    }
    List<String> namespaces =
        Stream.concat(
                table.uris().stream(),
                origin.namespaces().stream().filter(uri -> !table.uris().contains(uri)))
            .toList();
    save(
        new Origin(
            session.info().serverUri(),
            session.info().endpointUrl(),
            namespaces,
            pins,
            origin.clockShiftSeconds()));
    return pinned;
  }

  /** Fixes the meaning of each {@code ns=} id that has led to a node. */
  synchronized void pin(List<Target> given, NamespaceMap table, List<Lookup.Found> found) {
    Set<NodeAddress> used = found.stream().map(each -> each.target().node()).collect(toSet());
    Map<String, NodeAddress> pins = new TreeMap<>(origin.pins());
    given.stream()
        .map(Target::node)
        .filter(node -> node.namespaceIndex() != 0 && used.contains(table.portable(node)))
        .forEach(node -> pins.putIfAbsent(node.toString(), table.portable(node)));
    save(
        new Origin(
            origin.applicationUri(),
            origin.url(),
            origin.namespaces(),
            pins,
            origin.clockShiftSeconds()));
  }

  synchronized void shifted(long seconds) {
    save(origin.withShift(seconds));
  }

  /** The operator has said that the next server is the same machine. */
  synchronized void acceptNext() {
    origin = origin.withUri("");
  }

  private void save(Origin changed) {
    if (!changed.equals(origin)) {
      origin = changed;
      backlog.add(part -> part.first(catalog -> catalog.save(server, changed)));
    }
  }

  /**
   * Replaces an owner's claims by those of these nodes that no other has, and tells of those that
   * are too many.
   */
  synchronized List<Lookup.Found> claim(
      Object owner, List<Lookup.Found> wanted, Consumer<String> problem) {
    release(owner);
    List<Lookup.Found> free =
        wanted.stream().filter(each -> !owners.containsKey(each.key())).toList();
    int room = Math.min(free.size(), Math.max(0, maxItems - owners.size()));
    if (room < free.size()) {
      problem.accept(
          (free.size() - room)
              + " nodes are not recorded, from "
              + free.get(room).key().node()
              + " on, since maxItems is "
              + maxItems
              + ". Record fewer, or raise maxItems if the controller has items to spare.");
    }
    free.subList(0, room).forEach(each -> owners.put(each.key(), owner));
    return free.subList(0, room);
  }

  synchronized boolean hasAll(Collection<Series.Key> keys) {
    return owners.keySet().containsAll(keys);
  }

  synchronized Track track(Series.Key key) {
    return tracks.computeIfAbsent(key, unused -> new Track(Ticks.NONE, Optional.empty()));
  }

  synchronized void release(Object owner) {
    owners.values().removeIf(owner::equals);
  }

  synchronized void release(Object owner, Series.Key key) {
    owners.remove(key, owner);
  }

  synchronized int count() {
    return owners.size();
  }
}
