package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.address.NamespaceMap;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/**
 * One node's references.
 *
 * @param complete false if the node has more, or if the server's paging went wrong
 */
public record Browsed(StatusCode status, List<ReferenceDescription> references, boolean complete) {
  /** The referenced nodes that are on this server. */
  public List<NodeId> targets(NamespaceMap namespaces) {
    return references.stream()
        .flatMap(reference -> namespaces.resolve(reference.getNodeId()).stream())
        .toList();
  }
}
