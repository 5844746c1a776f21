package io.github.opcuamcp.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the changes whose outcome was never recorded. Each may have been made. */
@Internal
public final class OpenIntents {
  private OpenIntents() {}

  /** Their intent records, oldest first. */
  public static List<JsonNode> in(Path file) throws IOException {
    Map<String, JsonNode> open = new LinkedHashMap<>();
    try (var reader =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      reader
          .lines()
          .flatMap(text -> ChainedLine.parse(text).filter(ChainedLine::isIntact).stream())
          .forEach(
              line -> {
                JsonNode record = Json.parse(line.text());
                switch (record.path("stage").asText()) {
                  case "intent" -> open.put(record.path("id").asText(), record);
                  case "outcome" -> open.remove(record.path("id").asText());
                  default -> {}
                }
              });
    }
    return List.copyOf(open.values());
  }
}
