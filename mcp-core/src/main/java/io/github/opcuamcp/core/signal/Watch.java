package io.github.opcuamcp.core.signal;

/** Follows a scan from page to page. */
@FunctionalInterface
public interface Watch {
  Watch NONE = (reached, entries) -> true;

  /** False if the scan has used up its time. */
  boolean goesOn(long reached, long entries);
}
