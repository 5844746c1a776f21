package io.github.opcuamcp.gms.internal.results;

import com.fasterxml.jackson.databind.JsonNode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A ResultDataType.
 *
 * @param plain the same value in plain JSON
 */
public record StoredResult(Variant value, JsonNode plain) {
  /** A field of ResultMetaData; a missing node if it is absent. */
  public JsonNode metaData(String field) {
    return plain.path("ResultMetaData").path(field);
  }

  public String id() {
    return metaData("ResultId").asText("");
  }

  public JsonNode content() {
    return plain.path("ResultContent");
  }
}
