package io.github.opcuamcp.schema.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes an indented document piece by piece, so that a limit stops it before it is all built. */
final class JsonOutput {
  interface Members {
    void writeTo(JsonOutput json) throws IOException;
  }

  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  private final JsonGenerator out;

  private JsonOutput(JsonGenerator out) {
    this.out = out;
  }

  /** Writes the root object. */
  static void write(OutputStream stream, Members members) throws IOException {
    // The generator is not closed: after a failure, that would only write more.
    JsonGenerator out = FACTORY.createGenerator(stream);
    out.setPrettyPrinter(
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(new DefaultIndenter("  ", "\n"))
            .withArrayIndenter(DefaultPrettyPrinter.NopIndenter.instance));
    out.writeStartObject();
    members.writeTo(new JsonOutput(out));
    out.writeEndObject();
    out.writeRaw('\n');
    out.close();
  }

  void object(String key, Members members) throws IOException {
    out.writeObjectFieldStart(key);
    members.writeTo(this);
    out.writeEndObject();
  }

  void members(JsonNode object) throws IOException {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      member(member.getKey(), member.getValue());
    }
  }

  void member(String key, JsonNode value) throws IOException {
    out.writeFieldName(key);
    value(value);
  }

  private void value(JsonNode value) throws IOException {
    if (value.isObject()) {
      out.writeStartObject();
      members(value);
      out.writeEndObject();
    } else if (value.isArray()) {
      out.writeStartArray();
      for (JsonNode item : value) {
        value(item);
      }
      out.writeEndArray();
    } else if (value.isTextual()) {
      out.writeString(value.textValue());
    } else if (value.isBoolean()) {
      out.writeBoolean(value.booleanValue());
    } else {
      out.writeNumber(value.longValue());
    }
  }
}
