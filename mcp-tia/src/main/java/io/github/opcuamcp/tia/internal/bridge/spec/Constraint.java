package io.github.opcuamcp.tia.internal.bridge.spec;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A limit that the spec's schema states, and whose breach does not stop the other rules. */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.RECORD_COMPONENT)
@interface Constraint {
  /** What a string, or each string of a list, must match. */
  String pattern() default "";

  /** A value that matches the pattern, for the message. */
  String example() default "";

  boolean unique() default false;

  int maximum() default Integer.MAX_VALUE;

  /** The rule that a breach is reported under. */
  String rule() default "SCHEMA";
}
