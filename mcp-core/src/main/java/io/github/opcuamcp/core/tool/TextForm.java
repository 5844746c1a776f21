package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type that is a string in JSON. It has a static {@code parse(String)}, whose {@code
 * IllegalArgumentException} states the rule ("must be ..."), and {@code toString} is its inverse.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Internal
public @interface TextForm {}
