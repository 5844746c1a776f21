package io.github.opcuamcp.core.internal.host.command;

/** Which of the tools that the build wrote down for a pack it offers under some settings. */
public enum StoredTools {
  ALL,
  NONE,
  /** The tool set has to be made to find out. */
  UNKNOWN
}
