package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The JSON Schema types that a {@code JsonNode} component, or each item of a list of them, may
 * have. An argument needs this, since some MCP clients refuse a property without a type.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
@Internal
public @interface JsonTypes {
  String[] value();
}
