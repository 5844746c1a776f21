package io.github.opcuamcp.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Follows continuations as a client does. */
final class Replies {
  private Replies() {}

  /** The replies up to one without a continuation, or until there are enough records. */
  static List<JsonNode> follow(
      ToolHarness tools, String tool, int enough, Object... keysAndValues) {
    ObjectNode arguments = ToolHarness.arguments(keysAndValues);
    List<JsonNode> replies = new ArrayList<>();
    for (int records = 0; records < enough; ) {
      Reply reply = tools.call(tool, arguments);
      assertThat(reply.error()).as(reply.text()).isFalse();
      JsonNode json = Json.parse(reply.text());
      replies.add(json);
      records += json.path("result").size();
      if (!(json.at("/completeness/continuation") instanceof ObjectNode continuation)) {
        break;
      }
      assertThat(json.at("/completeness/complete").asBoolean()).isFalse();
      assertThat(replies).as("The continuations end").hasSizeLessThan(3000);
      arguments.setAll(continuation);
    }
    return replies;
  }

  /** All the records, of replies whose last one must be complete. */
  static List<JsonNode> whole(ToolHarness tools, String tool, Object... keysAndValues) {
    List<JsonNode> replies = follow(tools, tool, Integer.MAX_VALUE, keysAndValues);
    JsonNode completeness = replies.get(replies.size() - 1).get("completeness");
    assertThat(completeness.get("complete").asBoolean()).as("%s", completeness).isTrue();
    return records(replies);
  }

  static List<JsonNode> records(List<JsonNode> replies) {
    return replies.stream().flatMap(reply -> reply.get("result").valueStream()).toList();
  }

  static List<Integer> values(List<JsonNode> records) {
    return records.stream().map(record -> record.get("value").asInt()).toList();
  }

  static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
