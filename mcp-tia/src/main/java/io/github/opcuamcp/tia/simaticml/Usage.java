package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.List;

/**
 * One place where a block uses a symbol, as far as that block's own export tells.
 *
 * @param path the names from the outermost inwards, without indexes; a local one starts with #
 * @param shown the symbol as the code spells it
 * @param network counted from 1; 0 for the interface
 * @param callee for an argument, the block, instruction or instance DB that is called; else empty
 * @param pin for an argument, the parameter, whose direction only the callee may know
 */
record Usage(
    List<String> path, String shown, Usage.Access access, int network, String callee, String pin) {
  @SnakeCase
  enum Access {
    READ,
    WRITE,
    READ_WRITE,
    CALL,
    DECLARE
  }

  boolean isLocal() {
    return path.get(0).startsWith("#");
  }
}
