package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The JSON name of a record component or an enum constant, where it differs from Java's. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
@Internal
public @interface JsonName {
  String value();
}
