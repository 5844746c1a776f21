package io.github.opcuamcp.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Splitter;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.Collections;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/**
 * A NumericRange (OPC 10000-4, 7.27). Some servers, such as Python's asyncua, ignore it and answer
 * Good with the whole value, whose first item would then pass for the first one asked for.
 */
record IndexRange(List<Bounds> dimensions) {
  record Bounds(int first, int last) {}

  static IndexRange parse(String text) {
    if (text.length() > 200 || !text.matches("\\d{1,9}(:\\d{1,9})?(,\\d{1,9}(:\\d{1,9})?)*")) {
      throw misfit();
    }
    return new IndexRange(Splitter.on(',').splitToStream(text).map(IndexRange::bounds).toList());
  }

  private static Bounds bounds(String text) {
    List<Integer> ends = Splitter.on(':').splitToStream(text).map(Integer::valueOf).toList();
    if (ends.get(0) > ends.get(ends.size() - 1)) {
      throw misfit();
    }
    return new Bounds(ends.get(0), ends.get(ends.size() - 1));
  }

  private static ToolException misfit() {
    return ToolException.invalidArgument(
        "indexRange",
        "must be an index or first:last, such as 0:99, with a comma between dimensions");
  }

  /** The standard allows no {@code 5:5}. */
  String text() {
    return String.join(
        ",",
        dimensions.stream()
            .map(each -> each.first() + (each.last() == each.first() ? "" : ":" + each.last()))
            .toList());
  }

  /** A range past the end of any value. A server that has data for it ignores ranges. */
  String probe() {
    return String.join(",", Collections.nCopies(dimensions.size(), "999999999"));
  }

  /** Takes this range from a whole value. */
  JsonNode cut(JsonNode whole) {
    return cut(whole, 0);
  }

  private JsonNode cut(JsonNode value, int level) {
    if (level == dimensions.size()) {
      return value;
    } else if (!value.isArray()) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              "The server ignores indexRange, and the value is no array of "
                  + dimensions.size()
                  + " dimensions.")
          .withHint("Read it without indexRange.");
    }
    Bounds bounds = dimensions.get(level);
    if (bounds.first() >= value.size()) {
      throw Statuses.failure("Reading " + text(), new StatusCode(StatusCodes.Bad_IndexRangeNoData));
    }
    ArrayNode part = Json.array();
    value
        .valueStream()
        .limit(bounds.last() + 1L)
        .skip(bounds.first())
        .forEach(item -> part.add(cut(item, level + 1)));
    return part;
  }
}
