package io.github.opcuamcp.core.internal.space.variable;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.eclipse.milo.opcua.stack.core.util.ArrayUtil;

/**
 * A NumericRange (OPC 10000-4, 7.27). Some servers, such as Python's asyncua, ignore it. They
 * answer a read with the whole value, and take a write of one item for the whole array.
 */
public record IndexRange(List<Bounds> dimensions) {
  /** Inclusive. */
  public record Bounds(int first, int last) {
    int length() {
      return last - first + 1;
    }
  }

  public static IndexRange parse(String text) {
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
  public String text() {
    return String.join(
        ",",
        dimensions.stream()
            .map(each -> each.first() + (each.last() == each.first() ? "" : ":" + each.last()))
            .toList());
  }

  public List<Integer> lengths() {
    return dimensions.stream().map(Bounds::length).toList();
  }

  public ReadValueId of(NodeId node) {
    return item(node, text());
  }

  /** A range past the end of any value, whose result is for {@link #isIgnored}. */
  public ReadValueId probe(NodeId node) {
    return item(node, String.join(",", Collections.nCopies(dimensions.size(), "999999999")));
  }

  private static ReadValueId item(NodeId node, String range) {
    return new ReadValueId(node, AttributeId.Value.uid(), range, QualifiedName.NULL_VALUE);
  }

  /** A server that has data for the probe ignores ranges. */
  public static boolean isIgnored(DataValue probe) {
    Object value = probe.value().value();
    return !probe.statusCode().isBad()
        && value != null
        && !"".equals(value)
        && !(value instanceof ByteString bytes && bytes.isNullOrEmpty())
        && !shape(probe.value()).contains(0);
  }

  /** A value's length in each dimension; empty for a scalar. */
  public static List<Integer> shape(Variant value) {
    if (value.value() instanceof Matrix matrix) {
      return Ints.asList(matrix.getDimensions());
    }
    return value.value() instanceof Object[] items ? List.of(items.length) : List.of();
  }

  private static Object[] items(Variant array) {
    return (Object[])
        ArrayUtil.box(
            requireNonNull(
                array.value() instanceof Matrix matrix ? matrix.getElements() : array.value()));
  }

  /** Takes this range from a whole value, as far as that reaches. */
  public Variant cut(Variant whole) {
    List<Integer> shape = shape(whole);
    if (shape.size() < dimensions.size()) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              "The server ignores indexRange, and the value is no array of "
                  + dimensions.size()
                  + " dimensions.")
          .withHint("Read it without indexRange.");
    }
    List<Bounds> within = new ArrayList<>();
    for (int i = 0; i < shape.size(); i++) {
      Bounds asked = i < dimensions.size() ? dimensions.get(i) : new Bounds(0, shape.get(i));
      if (asked.first() >= shape.get(i)) {
        throw Statuses.failure(
            "Reading " + text(), new StatusCode(StatusCodes.Bad_IndexRangeNoData));
      }
      within.add(new Bounds(asked.first(), Math.min(asked.last(), shape.get(i) - 1)));
    }
    var clipped = new IndexRange(within);
    Object[] all = items(whole);
    int[] places = clipped.places(shape);
    Object[] part = Arrays.copyOf(all, places.length);
    Arrays.setAll(part, i -> all[places[i]]);
    return array(part, clipped.lengths());
  }

  /** Refuses a range that is not wholly inside a value. */
  public void requireInside(Variant whole) {
    List<Integer> shape = shape(whole);
    if (shape.size() != dimensions.size()
        || IntStream.range(0, shape.size())
            .anyMatch(i -> dimensions.get(i).last() >= shape.get(i))) {
      throw ToolException.invalidArgument(
              "indexRange",
              shape.isEmpty()
                  ? "needs an array, and the node holds none"
                  : "must lie inside the array, whose indexes are "
                      + shape.stream().map(length -> "0:" + (length - 1)).collect(joining(",")))
          .withStatusCode("BadIndexRangeNoData");
    }
  }

  /** A whole value with this range replaced by a part of the same shape and type. */
  public Variant splice(Variant whole, Variant part) {
    requireInside(whole);
    if (!whole.getDataType().equals(part.getDataType())) {
      throw ToolException.invalidArgument("value", "must have the type of the array's other items");
    }
    Object[] all = items(whole).clone();
    Object[] given = items(part);
    int[] places = places(shape(whole));
    for (int i = 0; i < places.length; i++) {
      all[places[i]] = given[i];
    }
    return array(all, shape(whole));
  }

  /** The range's places among an array's items, in which the last index runs fastest. */
  private int[] places(List<Integer> shape) {
    IntStream places = IntStream.of(0);
    for (int i = 0; i < shape.size(); i++) {
      int length = shape.get(i);
      Bounds bounds = dimensions.get(i);
      places =
          places.flatMap(
              row ->
                  IntStream.rangeClosed(
                      row * length + bounds.first(), row * length + bounds.last()));
    }
    return places.toArray();
  }

  private static Variant array(Object[] items, List<Integer> shape) {
    return new Variant(shape.size() == 1 ? items : new Matrix(items, Ints.toArray(shape)));
  }
}
