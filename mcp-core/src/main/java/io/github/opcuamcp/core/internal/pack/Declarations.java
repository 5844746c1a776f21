package io.github.opcuamcp.core.internal.pack;

/** When the tools' records are examined. A host whose build has done so can start sooner. */
public enum Declarations {
  CHECKED_AT_START,
  CHECKED_AT_BUILD
}
