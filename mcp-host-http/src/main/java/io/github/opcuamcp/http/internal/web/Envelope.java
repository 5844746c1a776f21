package io.github.opcuamcp.http.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.http.internal.login.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * A JSON-RPC message, with a tool's arguments cut out as text. The SDK's parser would round their
 * decimals, hide a repeated key, and could quote a password in the log.
 *
 * @param text the message for the SDK
 */
record Envelope(String text, JsonNode json, Optional<String> arguments) {
  static final int MAX_TOKENS = 100_000;

  private static final JsonFactory SCANNER =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
          .build();

  /** Thrown for a body that is no JSON. */
  static final String NOT_JSON = "The body is not valid JSON in UTF-8, or repeats a key.";

  static Envelope parse(byte[] body) throws Refusal {
    try {
      // Strict, since a replaced character could end up in a controller.
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
      text = text.startsWith("\uFEFF") ? text.substring(1) : text;
      Optional<Span> span = arguments(text);
      if (span.isPresent()) {
        String rest = text.substring(0, span.get().from()) + "{}" + text.substring(span.get().to());
        var cut =
            new Envelope(
                rest,
                Json.parse(rest),
                Optional.of(text.substring(span.get().from(), span.get().to())));
        if (cut.isToolCall()) {
          return cut;
        }
      }
      return new Envelope(text, Json.parse(text), Optional.empty());
    } catch (com.fasterxml.jackson.core.exc.StreamConstraintsException e) {
      throw new Refusal(
          413,
          "A request may have "
              + MAX_TOKENS
              + " JSON tokens, nested at most "
              + Json.MAX_DEPTH
              + " deep. Send less at a time.");
    } catch (IOException | IllegalArgumentException e) {
      throw new Refusal(400, NOT_JSON);
    }
  }

  private record Span(int from, int to) {}

  private static Optional<Span> arguments(String text) throws IOException, Refusal {
    Optional<Span> span = Optional.empty();
    try (JsonParser parser = SCANNER.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new Refusal(
            400, "The body must be one JSON-RPC object. Send a batch as single requests.");
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        boolean params = parser.currentName().equals("params");
        if (parser.nextToken() == JsonToken.START_OBJECT && params) {
          while (parser.nextToken() == JsonToken.FIELD_NAME) {
            boolean wanted = parser.currentName().equals("arguments");
            wanted &= parser.nextToken() == JsonToken.START_OBJECT;
            int from = (int) parser.currentTokenLocation().getCharOffset();
            parser.skipChildren();
            span =
                wanted
                    ? Optional.of(new Span(from, (int) parser.currentLocation().getCharOffset()))
                    : span;
          }
        } else {
          parser.skipChildren();
        }
      }
    }
    return span;
  }

  String method() {
    return json.path("method").asText();
  }

  boolean isRequest() {
    return json.has("method") && json.has("id");
  }

  boolean isToolCall() {
    return method().equals("tools/call");
  }

  boolean isInitialize() {
    return method().equals("initialize");
  }

  boolean namesItsVersion() {
    return json.path("params").path("_meta").has("io.modelcontextprotocol/protocolVersion");
  }
}
