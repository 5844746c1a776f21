package io.github.opcuamcp.core.value;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The items of a JSON array or matrix, each with its path, and the dimensions that they fill. */
record ArrayShape(List<JsonNode> items, List<String> paths, List<Integer> dimensions) {
  /** Nested arrays, exactly {@code rank} deep, whose rows have equal lengths. */
  static ArrayShape nested(JsonNode json, int rank, String path) {
    var shape = new ArrayShape(List.of(json), List.of(path), List.of());
    for (int level = 0; level < rank; level++) {
      List<JsonNode> items = new ArrayList<>();
      List<String> paths = new ArrayList<>();
      int length = shape.items.isEmpty() ? 0 : shape.items.get(0).size();
      for (int row = 0; row < shape.items.size(); row++) {
        JsonNode array = shape.items.get(row);
        ScalarReader.require(
            array.isArray() && array.size() == length,
            json,
            rank == 1 ? "an array" : "arrays nested " + rank + " deep, in rows of equal length");
        for (int i = 0; i < length; i++) {
          items.add(array.get(i));
          paths.add(shape.paths.get(row) + "[" + i + "]");
        }
      }
      shape =
          new ArrayShape(
              items, paths, Stream.concat(shape.dimensions.stream(), Stream.of(length)).toList());
    }
    return shape;
  }

  /** A flat array under {@code key}, beside {@code Dimensions}. */
  static ArrayShape flat(JsonNode json, String key, String path) {
    ArrayShape flat = nested(json.has(key) ? json.get(key) : Json.array(), 1, path + "." + key);
    JsonNode given = json.path("Dimensions");
    boolean lengths =
        given.isArray()
            && !given.isEmpty()
            && given.valueStream().allMatch(length -> length.isInt() && length.intValue() >= 0);
    List<Integer> dimensions = given.valueStream().map(JsonNode::intValue).toList();
    if (!lengths || MatrixValue.size(dimensions) != flat.items.size()) {
      throw new IllegalArgumentException(
          "must have Dimensions whose product is the " + flat.items.size() + " items of " + key);
    }
    return new ArrayShape(flat.items, flat.paths, dimensions);
  }

  static int depth(JsonNode json) {
    return json.isArray() ? 1 + depth(json.path(0)) : 0;
  }

  /** Applies a field's ArrayDimensions, in which 0 is no limit. */
  ArrayShape within(List<Long> limits) {
    for (int i = 0; i < Math.min(limits.size(), dimensions.size()); i++) {
      if (limits.get(i) > 0 && dimensions.get(i) > limits.get(i)) {
        throw new IllegalArgumentException(
            "must have at most "
                + limits.get(i)
                + " items"
                + (dimensions.size() > 1 ? " in dimension " + (i + 1) : "")
                + ", not "
                + dimensions.get(i));
      }
    }
    return this;
  }
}
