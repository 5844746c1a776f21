package io.github.opcuamcp.core.internal.host.command;

import com.google.common.base.CaseFormat;

/**
 * A flag, and the key and variable that say the same.
 *
 * @param key empty if there is only the flag
 * @param operand what the help calls its value; empty for a switch
 * @param variable empty if the environment cannot set it
 */
public record Option(
    String flag, String key, String operand, boolean repeatable, String variable, String help) {
  /** Its key is the flag in camel case. */
  public static Option of(String flag, String operand, String help) {
    return new Option(
        flag, CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, flag), operand, false, "", help);
  }

  public Option withKey(String other) {
    return new Option(flag, other, operand, repeatable, variable, help);
  }

  public Option repeated() {
    return new Option(flag, key, operand, true, variable, help);
  }

  public Option withVariable(String name) {
    return new Option(flag, key, operand, repeatable, name, help);
  }

  public boolean isSwitch() {
    return operand.isEmpty();
  }

  public boolean isPath() {
    return operand.startsWith("FILE") || operand.equals("DIR");
  }
}
