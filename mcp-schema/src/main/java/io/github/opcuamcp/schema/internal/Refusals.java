package io.github.opcuamcp.schema.internal;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.DataType;

/** The errors that say why there is no schema, each with its OPC UA status. */
public final class Refusals {
  private Refusals() {}

  /** The type is malformed, or the format has no way to describe it. */
  public static ToolException unsupported(String message, String hint) {
    return new ToolException(ErrorKind.CAPABILITY_NOT_SUPPORTED, message)
        .withHint(hint)
        .withStatusCode("BadNotSupported");
  }

  /** Reads "The DataType X (id) {@code fault}." */
  public static ToolException malformed(DataType type, String fault) {
    return unsupported(
        "The DataType " + label(type) + " " + fault + ".",
        "Have the type corrected where it is defined. Scope Type still serves the types that do not use it.");
  }

  public static ToolException limit(String message, String hint) {
    return ToolException.limitExceeded(message, hint).withStatusCode("BadEncodingLimitsExceeded");
  }

  public static ToolException unknownType(String message, String hint) {
    return new ToolException(ErrorKind.INVALID_ARGUMENT, message)
        .withHint(hint)
        .withStatusCode("BadDataTypeIdUnknown");
  }

  /** A type's name and id, for a message. */
  public static String label(DataType type) {
    String id = type.id().toString();
    return type.name().equals(id) ? id : Json.excerpt(type.name()) + " (" + id + ")";
  }
}
