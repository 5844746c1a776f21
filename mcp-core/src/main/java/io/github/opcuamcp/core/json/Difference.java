package io.github.opcuamcp.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.internal.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One place in which two JSON values differ.
 *
 * @param path such as {@code Steps[2].Speed}; empty for the whole value
 * @param before a missing node where the place is new; likewise {@code after}
 */
@Internal
public record Difference(String path, JsonNode before, JsonNode after) {
  /** The first differences, member by member and item by item. */
  public static List<Difference> between(JsonNode before, JsonNode after, int most) {
    List<Difference> found = new ArrayList<>();
    collect("", before, after, most, found);
    return found;
  }

  private static void collect(
      String path, JsonNode before, JsonNode after, int most, List<Difference> found) {
    if (found.size() >= most || before.equals(after)) {
      return;
    } else if (before.isArray() && after.isArray()) {
      for (int i = 0; i < Math.max(before.size(), after.size()) && found.size() < most; i++) {
        if (!before.path(i).equals(after.path(i))) {
          collect(path + "[" + i + "]", before.path(i), after.path(i), most, found);
        }
      }
    } else if (before.isObject() && after.isObject()) {
      Stream.concat(before.propertyStream(), after.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .forEach(
              key ->
                  collect(
                      path.isEmpty() ? key : path + "." + key,
                      before.path(key),
                      after.path(key),
                      most,
                      found));
    } else if (before.isMissingNode()
        || after.isMissingNode()
        || !Json.write(before).equals(Json.write(after))) {
      found.add(new Difference(path, before, after));
    }
  }

  /** Such as {@code [3]: 30 -> 99}. */
  public String describe() {
    return (path.isEmpty() ? "" : path + ": ") + text(before) + " -> " + text(after);
  }

  private static String text(JsonNode value) {
    return value.isMissingNode() ? "(absent)" : Json.write(value);
  }
}
