package io.github.opcuamcp.core.internal.space.variable;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/**
 * Remembers where a session's variables keep their units and labels. Callers read the values of
 * those again with their own request, since an operator can rescale a signal.
 */
public final class Variables {
  /** Each entry expires by the time of its Browse, since a server can add a property. */
  private record Known(
      Cache<NodeId, AtomicReference<VariableInfo>> byNode, Interner<NodeAddress> types) {
    Known() {
      this(
          CacheBuilder.newBuilder()
              .maximumSize(30_000)
              .expireAfterWrite(Duration.ofMinutes(10))
              .build(),
          Interners.newWeakInterner());
    }
  }

  private final UaSession session;
  private final Cache<NodeId, AtomicReference<VariableInfo>> known;

  /**
   * Thousands of variables have a few types, and one object for each stays in the processor's
   * cache.
   */
  private final Interner<NodeAddress> types;

  public Variables(UaSession session) {
    this.session = session;
    Known kept = session.cached(Known.class, Known::new);
    known = kept.byNode();
    types = kept.types();
  }

  /**
   * From memory, or else with one Browse for all that are new. Their values may not be read yet.
   */
  public List<VariableInfo> locate(List<NodeId> nodes) {
    Map<NodeId, VariableInfo> found = Maps.newHashMapWithExpectedSize(nodes.size());
    List<NodeId> missing = new ArrayList<>();
    for (NodeId node : nodes) {
      AtomicReference<VariableInfo> info = known.getIfPresent(node);
      if (info == null) {
        missing.add(node);
      } else {
        found.put(node, requireNonNull(info.get()));
      }
    }
    if (!missing.isEmpty()) {
      locateAfresh(missing.stream().distinct().toList())
          .forEach(info -> found.put(info.node(), info));
    }
    return nodes.stream().map(node -> requireNonNull(found.get(node))).toList();
  }

  public List<VariableInfo> locateAfresh(List<NodeId> nodes) {
    List<Browsed> results;
    try {
      results =
          session.browse(
              nodes.stream().map(node -> Requests.forward(node, NodeIds.HasProperty)).toList());
    } catch (ToolException e) {
      // A user may be allowed to read and not to browse.
      StatusCode status =
          e.statusCode()
              .flatMap(Statuses::parse)
              .filter(unused -> e.is(ErrorKind.SERVICE) && !Statuses.isOverload(e))
              .orElseThrow(() -> e);
      results = Collections.nCopies(nodes.size(), new Browsed(status, List.of(), false));
    }
    List<VariableInfo> infos = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Browsed result = results.get(i);
      Map<String, NodeId> places = new TreeMap<>();
      for (ReferenceDescription reference : result.references()) {
        String name = requireNonNullElse(reference.getBrowseName().name(), "");
        if (VariableInfo.PROPERTIES.contains(name)) {
          session
              .namespaces()
              .resolve(reference.getNodeId())
              .ifPresent(place -> places.putIfAbsent(name, place));
        }
      }
      StatusCode status =
          result.complete()
              ? StatusCode.GOOD
              : result.status().isBad()
                  ? result.status()
                  : new StatusCode(StatusCodes.Uncertain_NotAllNodesAvailable);
      var info =
          new VariableInfo(
              nodes.get(i),
              status,
              places.isEmpty() ? Map.of() : places,
              Optional.empty(),
              Optional.empty());
      known.put(info.node(), new AtomicReference<>(info));
      infos.add(info);
    }
    return infos;
  }

  private VariableInfo remember(VariableInfo info) {
    AtomicReference<VariableInfo> entry = known.getIfPresent(info.node());
    if (entry != null) {
      entry.set(info);
    }
    return info;
  }

  /** Takes in the results of {@link VariableInfo#items}. */
  public VariableInfo update(VariableInfo info, List<DataValue> results) {
    Optional<NodeAddress> type =
        results.get(0).value().value() instanceof NodeId id
            ? Optional.of(types.intern(session.namespaces().portable(id)))
            : Optional.empty();
    VariableInfo read = info.with(type, results.subList(1, results.size()));
    if (type.isPresent() && isPassing(info.browsed())) {
      // It can be read now, so the next look may find its properties.
      known.invalidate(info.node());
      return read;
    }
    return remember(read);
  }

  private static boolean isPassing(StatusCode browsed) {
    return !Set.of("Good", "BadServiceUnsupported", "BadUserAccessDenied")
        .contains(Statuses.name(browsed));
  }

  /** Takes in the results of the properties alone. */
  VariableInfo refresh(VariableInfo info, List<DataValue> results) {
    return remember(info.with(info.type(), results));
  }

  /** Reads the types and properties of located nodes, in one request. */
  public List<VariableInfo> read(List<VariableInfo> infos) {
    List<DataValue> results =
        session.read(infos.stream().flatMap(info -> info.items().stream()).toList());
    List<VariableInfo> read = new ArrayList<>();
    int at = 0;
    for (VariableInfo info : infos) {
      int end = at + info.places().size() + 1;
      read.add(update(info, results.subList(at, end)));
      at = end;
    }
    return read;
  }

  /** As last read, with a request only for those that never were. */
  public List<VariableInfo> describe(List<NodeId> nodes) {
    List<VariableInfo> infos = locate(nodes);
    Iterator<VariableInfo> read =
        read(infos.stream().filter(info -> info.properties().isEmpty()).toList()).iterator();
    return infos.stream().map(info -> info.properties().isEmpty() ? read.next() : info).toList();
  }

  /** As last read; empty unless each one has been. */
  Optional<List<VariableInfo>> remembered(List<NodeId> nodes) {
    List<VariableInfo> infos = new ArrayList<>(nodes.size());
    for (NodeId node : nodes) {
      AtomicReference<VariableInfo> entry = known.getIfPresent(node);
      VariableInfo info = entry == null ? null : entry.get();
      if (info == null || info.properties().isEmpty()) {
        return Optional.empty();
      }
      infos.add(info);
    }
    return Optional.of(infos);
  }

  void forget(List<NodeId> nodes) {
    known.invalidateAll(nodes);
  }
}
