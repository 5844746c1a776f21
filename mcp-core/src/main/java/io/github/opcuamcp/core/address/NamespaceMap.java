package io.github.opcuamcp.core.address;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.jspecify.annotations.Nullable;

/** A server's NamespaceArray and ServerArray at one moment. */
public record NamespaceMap(List<String> uris, List<String> servers) {
  private static final Pattern SERVER =
      Pattern.compile("(?s)(?:svr=(\\d{1,9});|svu=([^;]+);)?(.*)");
  private static final Pattern NAME = Pattern.compile("(?s)(?:nsu=([^;]+);|(\\d{1,5}):)?(.*)");

  public NamespaceMap {
    uris = List.copyOf(uris);
    servers = List.copyOf(servers);
  }

  /** Namespace 0, then these. */
  public static NamespaceMap of(String... uris) {
    return new NamespaceMap(
        Stream.concat(Stream.of(NodeAddress.UA_NAMESPACE), Stream.of(uris)).toList(), List.of());
  }

  public Optional<Integer> index(String uri) {
    return Optional.of(uri.equals(NodeAddress.UA_NAMESPACE) ? 0 : uris.indexOf(uri))
        .filter(index -> index >= 0);
  }

  public Optional<String> uri(int index) {
    return index < uris.size()
        ? Optional.of(uris.get(index)).filter(uri -> !uri.isEmpty())
        : Optional.empty();
  }

  /** Empty if the server does not have the address's namespace URI, and for a path. */
  public Optional<NodeId> resolve(NodeAddress address) {
    if (address.isPath()) {
      return Optional.empty();
    }
    String uri = address.namespaceUri();
    return uri == null
        ? Optional.of(address.at(address.namespaceIndex()))
        : index(uri).map(address::at);
  }

  /** Empty for a node on another server, and for a null id. */
  public Optional<NodeId> resolve(@Nullable ExpandedNodeId id) {
    return id == null || !id.isLocal() || id.isNull() ? Optional.empty() : resolve(address(id));
  }

  /** The form with a URI, or with the index if the table lacks it. */
  public NodeAddress portable(NodeId id) {
    return portable(NodeAddress.of(id));
  }

  public NodeAddress portable(NodeAddress address) {
    int index = address.namespaceIndex();
    // A URI that stands twice in the table would name the first namespace, not this one.
    return index == 0
        ? address
        : uri(index)
            .filter(uri -> uris.indexOf(uri) == index)
            .map(uri -> new NodeAddress(uri, 0, address.identifier()))
            .orElse(address);
  }

  private static NodeAddress address(ExpandedNodeId id) {
    String uri = id.getNamespaceUri();
    return new NodeAddress(
        uri,
        uri == null ? requireNonNull(id.getNamespaceIndex()).intValue() : 0,
        NodeAddress.identifier(id.getIdentifier()));
  }

  /** With URIs where they are known if {@code portable}, and otherwise as the id has it. */
  public String text(ExpandedNodeId id, boolean portable) {
    String node = (portable ? portable(address(id)) : address(id)).toString();
    if (id.isLocal()) {
      return node;
    }
    String uri = id.getServerUri();
    if (uri == null) {
      long index = requireNonNull(id.getServerIndex()).longValue();
      if (!portable || index >= servers.size()) {
        return "svr=" + index + ";" + node;
      }
      uri = servers.get((int) index);
    }
    return "svu=" + NodeAddress.escape(uri) + ";" + node;
  }

  /** {@code nsu=uri;Name} if {@code portable}, else {@code 2:Name}; a bare name in namespace 0. */
  public String text(QualifiedName name, boolean portable) {
    int index = name.namespaceIndex().intValue();
    String text = requireNonNullElse(name.name(), "");
    Matcher parts = NAME.matcher(text);
    if (index == 0 && parts.matches() && parts.start(3) == 0) {
      return text;
    }
    return uri(index)
            .filter(uri -> portable)
            .map(uri -> "nsu=" + NodeAddress.escape(uri) + ";")
            .orElse(index + ":")
        + text;
  }

  /**
   * Reads either text of a QualifiedName.
   *
   * @return empty if the server does not have the namespace URI
   * @throws IllegalArgumentException if the name is too long, or its index too high
   */
  public Optional<QualifiedName> parseName(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches()
        || parts.group(3).length() > 512
        || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > 0xFFFF)) {
      throw new IllegalArgumentException(
          "must be a name of at most 512 characters, such as 2:Level");
    }
    Optional<Integer> index =
        parts.group(1) != null
            ? index(NodeAddress.unescape(parts.group(1)))
            : Optional.of(parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2)));
    return index.map(found -> new QualifiedName(found, parts.group(3)));
  }

  /**
   * Reads an ExpandedNodeId. With {@code toIndexes}, a URI that this server has becomes its index.
   */
  public ExpandedNodeId parseExpanded(String text, boolean toIndexes) {
    Matcher parts = SERVER.matcher(text);
    NodeAddress node = NodeAddress.parse(parts.matches() ? parts.group(3) : text);
    var server =
        ExpandedNodeId.ServerReference.of(
            parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)));
    if (parts.group(2) != null) {
      String serverUri = NodeAddress.unescape(parts.group(2));
      server =
          servers.contains(serverUri)
              ? ExpandedNodeId.ServerReference.of(servers.indexOf(serverUri))
              : new ExpandedNodeId.ServerReference.ServerUri(serverUri);
    }
    String uri = node.namespaceUri();
    var namespace =
        uri == null
            ? ExpandedNodeId.NamespaceReference.of(node.namespaceIndex())
            : index(uri)
                .filter(index -> toIndexes)
                .map(index -> ExpandedNodeId.NamespaceReference.of((int) index))
                .orElseGet(() -> new ExpandedNodeId.NamespaceReference.NamespaceUri(uri));
    return new ExpandedNodeId(server, namespace, node.value());
  }
}
