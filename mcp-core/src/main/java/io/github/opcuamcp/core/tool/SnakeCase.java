package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names a record's components in snake_case, or an enum's constants in lower case. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Internal
public @interface SnakeCase {}
