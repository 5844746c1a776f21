package io.github.opcuamcp.tia.internal.plc.program;

import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A contact, coil, box or call of a LAD or FBD network, with SimaticML's names for it and its pins.
 */
public final class Gate {
  /** What feeds an input. */
  public sealed interface Source {}

  /** The power rail. */
  public record Rail() implements Source {}

  /** An operand or constant, and the operands in its indexes. */
  public record Operand(Expr value, List<Ref> indexes) implements Source {}

  /** A pin of another gate. */
  public record Output(Gate gate, String pin) implements Source {}

  /** An operand that an output pin writes. */
  public record Target(String pin, Operand operand) {}

  public final String name;
  public final boolean callsBlock;
  public final @Nullable Operand instance;
  public final int line;
  public final Map<String, Source> inputs = new LinkedHashMap<>();
  public final List<Target> targets = new ArrayList<>();
  public final Set<String> negated = new LinkedHashSet<>();
  public final Set<String> inOuts = new HashSet<>();
  public final Map<String, String> settings = new LinkedHashMap<>();

  public Gate(String name, boolean callsBlock, @Nullable Operand instance, int line) {
    this.name = name;
    this.callsBlock = callsBlock;
    this.instance = instance;
    this.line = line;
  }
}
