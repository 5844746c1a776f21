package io.github.opcuamcp.core.internal.tools.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.transfer.TransferRoot;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.UUID;

/**
 * Outputs that are too large for a reply. The method has run, so they cannot be asked for again.
 */
public final class KeptOutputs {
  private final TransferRoot files;
  private final CoreSettings settings;

  @Inject
  KeptOutputs(TransferRoot files, CoreSettings settings) {
    this.files = files;
    this.settings = settings;
  }

  /** Writes them to a new file, and says where that is. */
  String store(ObjectNode outputs, ToolCall call) {
    String name = "outputs-" + UUID.randomUUID() + ".json";
    byte[] json = Json.utf8(outputs);
    try {
      return "All are in "
          + files
              .write("file", name, call.detached(Duration.ofSeconds(10)), out -> out.write(json))
              .filePath()
          + " under the transfer root.";
    } catch (ToolException noTransferRoot) {
      try {
        return "All are in "
            + Files.write(
                Files.createDirectories(settings.stateDir().resolve("outputs")).resolve(name), json)
            + ".";
      } catch (IOException e) {
        return "They could not be stored either: " + e + ".";
      }
    }
  }

  /** The outputs, with a mark in place of each that has more than so many bytes. */
  static ObjectNode brief(ObjectNode outputs, int most) {
    ObjectNode brief = Json.object();
    outputs
        .properties()
        .forEach(
            output -> {
              int bytes = Json.utf8(output.getValue()).length;
              brief.set(
                  output.getKey(),
                  bytes <= most
                      ? output.getValue()
                      : Json.object().put("$opcua", "omitted").put("bytes", bytes));
            });
    return brief;
  }
}
