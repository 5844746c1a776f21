package io.github.opcuamcp.core.types;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.platform.wire.ServerText;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.SessionExtras;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/**
 * A server's DataTypes, read on demand and kept for the session. A closure costs two requests for
 * each level of its depth. A failed request is not remembered.
 */
public final class ServerTypes implements TypeSource {
  private static final int MAX_TYPES = 100_000;
  private static final int MAX_LEVELS = 256;

  /** A type's place in the server's hierarchy. */
  public record Entry(NodeAddress id, String name, NodeAddress supertype) {}

  private record Hierarchy(Map<NodeAddress, Entry> entries) {}

  private final UaSession session;

  public ServerTypes(UaSession session) {
    this.session = session;
  }

  @Internal
  @Override
  public ServerText text() {
    return session instanceof SessionExtras extras ? extras.text() : ServerText.UTF8;
  }

  private TypeCache cache() {
    return session.cached(TypeCache.class, TypeCache::new);
  }

  @Override
  public TypeModel withTypes(Collection<NodeAddress> ids) {
    TypeModel known = cache().model();
    if (ids.stream().allMatch(id -> known.find(id).isPresent())) {
      return known;
    }
    return cache()
        .add(
            new TypeLoader(session, this, known)
                .load(
                    ids.stream().map(session.namespaces()::portable).toList(),
                    MAX_TYPES,
                    MAX_LEVELS));
  }

  /**
   * Reads a closure afresh, and replaces what the session knew of it.
   *
   * @param known types that are not asked for, such as those of namespace 0
   * @param maxLevels the most steps from one of the ids to a supertype or a field's type
   * @return the known types and those that were read
   */
  public TypeModel reload(
      Collection<NodeAddress> ids, TypeModel known, int maxTypes, int maxLevels) {
    TypeModel model =
        known.with(
            new TypeLoader(session, this, known)
                .load(
                    ids.stream().map(session.namespaces()::portable).toList(),
                    maxTypes,
                    maxLevels));
    cache().add(model.types());
    return model;
  }

  @Override
  public TypeModel withEncodings(Collection<NodeAddress> encodingIds) {
    TypeCache cache = cache();
    List<NodeAddress> missing =
        encodingIds.stream()
            .distinct()
            .filter(
                id ->
                    cache.model().findByEncoding(id).isEmpty()
                        && !cache.soughtEncodings().contains(id))
            .toList();
    if (missing.isEmpty()) {
      return cache.model();
    }
    List<NodeId> nodes =
        missing.stream().flatMap(id -> session.namespaces().resolve(id).stream()).toList();
    List<Browsed> owners =
        session.browse(
            nodes.stream().map(id -> Requests.inverse(id, NodeIds.HasEncoding)).toList());
    TypeModel model =
        withTypes(
            owners.stream()
                .flatMap(owner -> owner.targets(session.namespaces()).stream())
                .map(session.namespaces()::portable)
                .toList());
    if (missing.stream().anyMatch(id -> model.findByEncoding(id).isEmpty())) {
      // Without encoding nodes, only the definitions themselves name their encodings.
      withTypes(hierarchy().keySet());
    }
    cache.soughtEncodings().addAll(missing);
    return cache.model();
  }

  /** Every DataType below BaseDataType, by id, at one request for each level. */
  public Map<NodeAddress, Entry> hierarchy() {
    return session.cached(Hierarchy.class, this::walk).entries();
  }

  private Hierarchy walk() {
    NamespaceMap namespaces = session.namespaces();
    Map<NodeAddress, Entry> entries = new LinkedHashMap<>();
    List<NodeId> level = List.of(NodeIds.BaseDataType);
    while (!level.isEmpty()) {
      List<Browsed> results =
          session.browse(
              level.stream().map(id -> Requests.forward(id, NodeIds.HasSubtype)).toList());
      List<NodeId> next = new ArrayList<>();
      for (int i = 0; i < level.size(); i++) {
        NodeAddress parent = namespaces.portable(level.get(i));
        for (ReferenceDescription reference : results.get(i).references()) {
          namespaces
              .resolve(reference.getNodeId())
              .ifPresent(
                  child -> {
                    NodeAddress id = namespaces.portable(child);
                    if (entries.putIfAbsent(
                            id,
                            new Entry(
                                id,
                                requireNonNullElse(reference.getBrowseName().name(), ""),
                                parent))
                        == null) {
                      next.add(child);
                    }
                  });
        }
      }
      if (entries.size() > MAX_TYPES) {
        throw ToolException.limitExceeded(
            "The server has more than " + MAX_TYPES + " DataTypes.",
            "Name the types that you need.");
      }
      level = next;
    }
    return new Hierarchy(Collections.unmodifiableMap(entries));
  }
}
