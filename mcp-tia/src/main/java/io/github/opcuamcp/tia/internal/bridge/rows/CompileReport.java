package io.github.opcuamcp.tia.internal.bridge.rows;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Makes a compile result readable: the messages without their tree, a verdict and what to do next.
 */
public final class CompileReport {
  private CompileReport() {}

  /** True only if the result says that there is no error. Warnings do not count (Gd8). */
  public static boolean isClean(ObjectNode result) {
    return of(result).at("/verification/compiled").asText().equals("clean");
  }

  /** The bridge's result, with {@code messages} flattened and errors first. */
  public static ObjectNode of(ObjectNode result) {
    List<ObjectNode> messages = new ArrayList<>();
    flatten(result.path("messages"), "", messages);
    messages.sort(
        Comparator.comparing((ObjectNode message) -> !has(message, "Error"))
            .thenComparing(message -> !has(message, "Warning")));
    long errors = count(result, "errors", messages, "Error");
    boolean failed =
        errors > 0
            || has(result, "Error")
            || messages.stream().anyMatch(message -> has(message, "Error"));
    boolean told = result.has("state") || result.has("errors");
    ObjectNode report = Json.object().setAll(result);
    report.set("messages", Json.of(messages));
    report
        .putObject("verification")
        .put("compiled", failed ? "error" : told ? "clean" : "unknown")
        .put("errors", errors)
        .put("warnings", count(result, "warnings", messages, "Warning"));
    ArrayNode hints = report.putArray("nextHints");
    if (failed) {
      hints.add(
          "Fix the errors and compile again. No download or S7 connection is possible until errors is 0.");
      String texts =
          messages.stream()
              .filter(message -> has(message, "Error"))
              .map(message -> message.path("description").asText())
              .collect(joining("\n"))
              .toLowerCase(Locale.ROOT);
      if (texts.contains("licens") || texts.contains("licenc")) {
        hints.add(
            "A person must choose a runtime licence in TIA Portal; see tia_guide, topic gui-gates.");
      }
      if (texts.contains("password") || texts.contains("protection")) {
        hints.add("The CPU's protection is not set up; see tia_guide, topic recipes.");
      }
    } else {
      hints.add(
          told
              ? "Only errors block. Save with tia_project_save; a download starts with tia_download dryRun:true."
              : "The bridge gave neither state nor errors, so this proves nothing. Check isConsistent in tia_plc_blocks.");
    }
    if (!result.path("blockChanges").isEmpty()) {
      hints.add(
          "Compiling changed the blocks in blockChanges. Export them again if they are kept in version control.");
    }
    return report;
  }

  /**
   * As {@link #of}, for an answer that may hold a compile result, under {@code compile} or among
   * its own members.
   */
  static ObjectNode within(ObjectNode answer) {
    if (answer.get("compile") instanceof ObjectNode result) {
      return answer.set("compile", of(result));
    }
    return answer.has("state") && answer.has("messages") ? of(answer) : answer;
  }

  private static void flatten(JsonNode nodes, String above, List<ObjectNode> into) {
    for (JsonNode node : nodes) {
      String path =
          Stream.of(above, node.path("path").asText(""))
              .filter(part -> !part.isEmpty())
              .collect(joining(" > "));
      if (node instanceof ObjectNode message && !node.path("description").asText("").isBlank()) {
        ObjectNode flat = Json.object().setAll(message);
        into.add(flat.put("path", path).without("children"));
      } else if (node.isTextual()) {
        into.add(Json.object().put("path", above).put("description", node.textValue()));
      }
      flatten(node.path("children"), path, into);
    }
  }

  private static long count(JsonNode result, String key, List<ObjectNode> messages, String state) {
    JsonNode given = result.path(key);
    return given.isNumber()
        ? given.asLong()
        : given.isArray()
            ? given.size()
            : messages.stream().filter(message -> has(message, state)).count();
  }

  private static boolean has(JsonNode node, String state) {
    return node.path("state").asText().equalsIgnoreCase(state);
  }
}
