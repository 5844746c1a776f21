package io.github.opcuamcp.core.tool;

/**
 * A policy's answer.
 *
 * @param reason why it was refused, or which rule permits it
 * @param hint the setting that would permit a refused call
 */
public record Decision(boolean permitted, String reason, String hint) {
  public static Decision permit(String reason) {
    return new Decision(true, reason, "");
  }

  public static Decision deny(String reason, String hint) {
    return new Decision(false, reason, hint);
  }
}
