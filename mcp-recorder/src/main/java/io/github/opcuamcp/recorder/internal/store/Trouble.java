package io.github.opcuamcp.recorder.internal.store;

import java.util.List;

/**
 * What is wrong with a server's recording. The log, the metrics, {@code list_recordings} and {@code
 * doctor} all ask here.
 */
public final class Trouble {
  public static final String NOBODY = "No process records it now. Run `opcua-mcp record`.";

  private Trouble() {}

  /**
   * What is wrong with a server's recordings, in sentences.
   *
   * @param listed true if the asking process's settings have a {@code record} list for the server
   */
  public static List<String> of(Catalog catalog, String server, boolean listed, long now) {
    List<Presence> present = catalog.present(server, now);
    List<Presence> holders = present.stream().filter(Presence::holds).toList();
    if (!holders.isEmpty()) {
      return holders.stream().flatMap(holder -> holder.problems().stream()).distinct().toList();
    }
    if (!listed
        && present.stream().noneMatch(Presence::listed)
        && catalog.recordings(server, now).isEmpty()) {
      return List.of();
    }
    return List.of(
        catalog.link().isHeld(server)
            ? "Nothing is recorded now. The process that holds this server does not respond; end it."
            : NOBODY);
  }
}
