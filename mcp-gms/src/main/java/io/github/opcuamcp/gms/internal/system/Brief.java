package io.github.opcuamcp.gms.internal.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/**
 * Boils a section down to its values, since a full one costs kilobytes for each sensor or part.
 * What is absent has no key, and only a Good value stands bare, so absent, Bad and zero still
 * differ.
 */
final class Brief {
  private static final int LOCALIZED_TEXT = 21;
  private static final Set<String> PLUMBING =
      Set.of(
          "typeDefinitionId",
          "dataType",
          "identificationNodeId",
          "locationNodeId",
          "toolLifeNodeId",
          "enumValues");

  /** Objects that only say which specification their members come from. */
  private static final Set<String> GROUPS = Set.of("inherited", "native", "fields");

  private Brief() {}

  static ObjectNode of(JsonNode object) {
    ObjectNode brief = Json.object();
    for (var member : object.properties()) {
      JsonNode value = condensed(member.getValue());
      if (GROUPS.contains(member.getKey()) && value instanceof ObjectNode group) {
        brief.setAll(group);
      } else if (!value.isMissingNode() && !PLUMBING.contains(member.getKey())) {
        brief.set(member.getKey(), value);
      }
    }
    return brief;
  }

  private static JsonNode condensed(JsonNode json) {
    if (json.isNull()) {
      return MissingNode.getInstance();
    } else if (json.has("DataValue")) {
      return sample(json);
    } else if (json.has("present") && json.has("reading")) {
      return condensed(json.path("reading"));
    } else if (json.isArray()) {
      return Json.of(json.valueStream().map(Brief::condensed).toList());
    }
    return json.isObject() ? of(json) : json;
  }

  private static JsonNode sample(JsonNode sample) {
    JsonNode read = sample.path("DataValue");
    JsonNode value = read.path("Value");
    if (sample.has("label")) {
      value = sample.path("label");
    } else if (sample.has("labels")
        && sample.path("labels").valueStream().noneMatch(JsonNode::isNull)) {
      value = sample.path("labels");
    } else if (value.has("UnitId") && value.path("DisplayName").has("Text")) {
      value = value.path("DisplayName").path("Text");
    } else if (read.path("UaType").asInt() == LOCALIZED_TEXT && value.has("Text")) {
      value = value.path("Text");
    }
    JsonNode status = read.path("Status");
    // What a server sends along with a Bad status means nothing (OPC 10000-4, 7.11).
    boolean hasValue =
        !value.isMissingNode()
            && !value.isNull()
            && !new StatusCode(status.path("Code").asLong()).isBad();
    if (hasValue && !read.has("Status")) {
      return value;
    }
    return Json.object()
        .<ObjectNode>set("value", hasValue ? value : null)
        .put("status", status.path("Symbol").asText(status.path("Code").asText("Good")));
  }
}
