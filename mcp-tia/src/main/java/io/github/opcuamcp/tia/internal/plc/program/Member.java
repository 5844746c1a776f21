package io.github.opcuamcp.tia.internal.plc.program;

import java.util.List;
import java.util.Map;

/**
 * A parameter, variable, tag or constant.
 *
 * @param section as SimaticML names it, such as Input or Static; Tag or Constant in a tag table
 * @param type with a user's type or block in quotes
 * @param value the start value, a constant's value or a tag's address; may be empty
 */
public record Member(
    String name,
    String section,
    String type,
    String value,
    String comment,
    Map<String, String> settings,
    List<Member> children) {
  /** The type, or that of an array's elements, without quotes. */
  public String elementType() {
    if (hasUserType()) {
      return type.substring(
          type.indexOf('"', type.startsWith("Array[") ? type.indexOf(']') : 0) + 1,
          type.length() - 1);
    }
    return type.substring(type.lastIndexOf(' ') + 1);
  }

  public boolean hasUserType() {
    return type.endsWith("\"")
        && type.lastIndexOf('"', type.length() - 2)
            > (type.startsWith("Array[") ? type.indexOf(']') : -1);
  }
}
