package io.github.opcuamcp.tia.internal.bridge.code;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.BridgeFailures;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Route;
import io.github.opcuamcp.tia.simaticml.SimaticMl;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One block as the bridge exported it.
 *
 * @param answer the bridge's whole answer, {@code xml} included
 */
record BlockExport(ObjectNode answer, String xml, SimaticMl parsed) {
  private static final Pattern OPTIONS =
      Pattern.compile("(None|WithDefaults|WithReadOnly)(, ?(WithDefaults|WithReadOnly))?");

  static boolean isOptions(String text) {
    return OPTIONS.matcher(text).matches();
  }

  static BlockExport fetch(Link link, String plc, String block, Optional<String> options) {
    ObjectNode arguments = Json.object().put("plc", plc).put("block", block);
    options.ifPresent(given -> arguments.put("options", given.replace(" ", "")));
    ObjectNode answer = link.send(Route.EXPORT_BLOCK, arguments);
    String xml = answer.path("xml").asText();
    try {
      return new BlockExport(
          answer, xml, SimaticMl.parse(xml, "The bridge's export of " + Json.excerpt(block)));
    } catch (ToolException e) {
      throw new ToolException(BridgeFailures.MALFORMED_ANSWER, e.getMessage())
          .withHint(
              "tia_export_xml writes the export to a file on the bridge's host, where a person can look at it.")
          .withCause(e);
    }
  }

  /**
   * Exports with the options that a file was made with, as other options alone would make it
   * differ.
   */
  static BlockExport like(SimaticMl file, Link link, String plc, String block) {
    return fetch(link, plc, block, file.exportSetting().filter(BlockExport::isOptions));
  }
}
