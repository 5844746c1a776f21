package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Map;

/**
 * The server that a name was recorded from.
 *
 * @param applicationUri empty if the next one is to be accepted
 * @param namespaces its latest table, followed by those that it no longer has
 * @param pins what each {@code ns=} id of the settings meant when it was first recorded
 * @param clockShiftSeconds how far its clock is ahead; that is taken off its times
 */
public record Origin(
    String applicationUri,
    String url,
    List<String> namespaces,
    Map<String, NodeAddress> pins,
    long clockShiftSeconds) {
  public static final Origin UNKNOWN = new Origin("", "", List.of(), Map.of(), 0);

  public NamespaceMap table() {
    return namespaces.isEmpty() ? NamespaceMap.of() : new NamespaceMap(namespaces, List.of());
  }

  public Origin withUri(String uri) {
    return new Origin(uri, url, namespaces, pins, clockShiftSeconds);
  }

  public Origin withShift(long seconds) {
    return new Origin(applicationUri, url, namespaces, pins, seconds);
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
