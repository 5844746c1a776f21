package io.github.opcuamcp.tia.internal.plc.program;

/**
 * Where in its block a statement is.
 *
 * @param network counted from 1; 0 for the interface
 * @param line in a source file, of the file; in SimaticML, of the network; 0 if there is none
 * @param step the GRAPH step or transition; else empty
 */
public record Place(int network, int line, String step) {
  public static final Place INTERFACE = new Place(0, 0, "");

  /** Such as "network 3, line 12". */
  public String describe() {
    return network == 0
        ? "interface"
        : "network "
            + network
            + (line > 0 ? ", line " + line : "")
            + (step.isEmpty() ? "" : ", " + step);
  }
}
