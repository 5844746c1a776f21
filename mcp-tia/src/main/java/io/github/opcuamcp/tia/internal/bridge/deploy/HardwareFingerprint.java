package io.github.opcuamcp.tia.internal.bridge.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A hash of every station's device tree, which the bridge's own fingerprint leaves out. */
final class HardwareFingerprint {
  private HardwareFingerprint() {}

  /**
   * Empty if the bridge does not give the trees. A bridge that does not answer at all is an error.
   */
  static Optional<String> read(Link link) {
    try {
      List<String> devices =
          Answers.items(link.ask(Route.DEVICES), "devices").stream()
              .map(Answers::name)
              .sorted()
              .toList();
      ArrayNode trees = Json.array();
      for (String device : devices) {
        ObjectNode tree = device.isBlank() ? Json.object() : link.ask(Route.DEVICE_TREE, device);
        if (tree.isEmpty()) {
          return Optional.empty();
        }
        trees.add(device).add(stable(tree));
      }
      return devices.isEmpty() ? Optional.empty() : Optional.of(Answers.sha256(Json.write(trees)));
    } catch (ToolException e) {
      if (e.is(ErrorKind.TIMEOUT)
          || e.is(ErrorKind.ENDPOINT_OFFLINE)
          || e.is(ErrorKind.CANCELLED)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Without handles, which are given out afresh, and with keys in one order. */
  private static JsonNode stable(JsonNode node) {
    if (node.isArray()) {
      return Json.array().addAll(node.valueStream().map(HardwareFingerprint::stable).toList());
    } else if (!node.isObject()) {
      return node;
    }
    ObjectNode sorted = Json.object();
    node.propertyStream()
        .filter(member -> !member.getKey().equals("handle"))
        .sorted(Map.Entry.comparingByKey())
        .forEach(member -> sorted.set(member.getKey(), stable(member.getValue())));
    return sorted;
  }
}
