package io.github.opcuamcp.core.internal.tools.change;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * A controller offers a structure or an array whole, and again by its members. Writing both is
 * writing one place twice, in an order that the server chooses.
 */
final class Overlaps {
  private static final int MAX_DEPTH = 16;

  private Overlaps() {}

  /** The refusal of each write, by its index, that lies inside another. */
  static Map<Integer, ToolException> among(UaSession session, List<CheckedWrite> writes) {
    Map<NodeId, Integer> wholes = new HashMap<>();
    SetMultimap<NodeId, Integer> level = HashMultimap.create();
    for (int i = 0; i < writes.size(); i++) {
      level.put(writes.get(i).variable().node(), i);
      if (writes.get(i).newValue().isContainerNode()) {
        wholes.put(writes.get(i).variable().node(), i);
      }
    }
    Map<Integer, ToolException> refusals = new HashMap<>();
    if (wholes.isEmpty() || writes.size() == 1) {
      return refusals;
    }
    for (int depth = 0; depth < MAX_DEPTH && !level.isEmpty(); depth++) {
      level = parents(session, level);
      level.forEach(
          (parent, part) -> {
            Integer whole = wholes.get(parent);
            if (whole != null && !whole.equals(part)) {
              refusals.putIfAbsent(
                  part,
                  ToolException.invalidArgument(
                          "nodeId", "must not be a member of the variable of writes[" + whole + "]")
                      .withHint(
                          "A server may take the writes of a request in any order, so put this value into the whole, or write only members."));
            }
          });
    }
    return refusals;
  }

  private static SetMultimap<NodeId, Integer> parents(
      UaSession session, SetMultimap<NodeId, Integer> level) {
    List<NodeId> nodes = List.copyOf(level.keySet());
    Iterator<Browsed> results =
        session
            .browse(
                nodes.stream().map(node -> Requests.inverse(node, NodeIds.HasComponent)).toList())
            .iterator();
    SetMultimap<NodeId, Integer> parents = HashMultimap.create();
    for (NodeId node : nodes) {
      results
          .next()
          .targets(session.namespaces())
          .forEach(parent -> parents.putAll(parent, level.get(node)));
    }
    return parents;
  }
}
