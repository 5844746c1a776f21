package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The server that a name was recorded from.
 *
 * @param applicationUri empty if the next one is to be accepted
 * @param namespaces its latest table, followed by those that it no longer has
 * @param pins what each {@code ns=} id of the settings meant when it was first recorded
 * @param clockShiftSeconds how far its clock is ahead; that is taken off its times
 * @param paths where each id of the settings led when it was first recorded
 * @param eras the latest ones, oldest first
 * @param lacks by the node of a {@code below} entry, which of its variables are not recorded
 */
public record Origin(
    String applicationUri,
    String url,
    List<String> namespaces,
    Map<String, NodeAddress> pins,
    long clockShiftSeconds,
    @Default("{}") Map<String, String> paths,
    @Default("[]") List<Era> eras,
    @Default("{}") Map<String, String> lacks) {
  public static final Origin UNKNOWN =
      new Origin("", "", List.of(), Map.of(), 0, Map.of(), List.of(), Map.of());

  public NamespaceMap table() {
    return namespaces.isEmpty() ? NamespaceMap.of() : new NamespaceMap(namespaces, List.of());
  }

  public Origin withUri(String uri) {
    return new Origin(uri, url, namespaces, pins, clockShiftSeconds, paths, eras, lacks);
  }

  /** As this session shows it. */
  public Origin met(UaSession session) {
    List<String> now = session.namespaces().uris();
    return new Origin(
        session.info().serverUri(),
        session.info().endpointUrl(),
        Stream.concat(now.stream(), namespaces.stream().filter(uri -> !now.contains(uri))).toList(),
        pins,
        clockShiftSeconds,
        paths,
        eras,
        lacks);
  }

  public Origin withPins(Map<String, NodeAddress> ids, Map<String, String> meant) {
    return new Origin(applicationUri, url, namespaces, ids, clockShiftSeconds, meant, eras, lacks);
  }

  public Origin withShift(long seconds) {
    return new Origin(applicationUri, url, namespaces, pins, seconds, paths, eras, lacks);
  }

  public Origin withEras(List<Era> latest) {
    return new Origin(
        applicationUri, url, namespaces, pins, clockShiftSeconds, paths, latest, lacks);
  }

  public Origin withLacks(Map<String, String> missing) {
    return new Origin(
        applicationUri, url, namespaces, pins, clockShiftSeconds, paths, eras, missing);
  }

  /** Refuses a session with another server, whose values would pass for this one's. */
  public void require(UaSession session) {
    String uri = session.info().serverUri();
    if (!applicationUri.isEmpty() && !applicationUri.equals(uri)) {
      throw new ToolException(
              ErrorKind.DENIED,
              "The name "
                  + session.name()
                  + " was recorded from the ApplicationUri "
                  + applicationUri
                  + ", and this server is "
                  + uri
                  + ".")
          .withHint(
              "Give this server another name in the settings. If it is the same machine, run: opcua-mcp store accept STORE "
                  + session.name());
    }
  }
}
