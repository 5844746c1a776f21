package io.github.opcuamcp.tia.internal.plc.analysis;

import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a block within a cycle: a call of it from one place, or a start by the CPU. */
public final class Frame {
  final int id;
  final Block block;
  final @Nullable Frame caller;
  final Expr guard;
  final @Nullable List<String> instance;

  /** What each InOut parameter stands for, by its key. */
  final Map<String, List<String>> aliases = new HashMap<>();

  /** For each statement, and for the end, how many writes of the cycle come before it. */
  final int[] times;

  Frame(int id, Block block, @Nullable Frame caller, Expr guard, @Nullable List<String> instance) {
    this.id = id;
    this.block = block;
    this.caller = caller;
    this.guard = guard;
    this.instance = instance;
    this.times = new int[block.statements().size() + 1];
  }

  public int id() {
    return id;
  }

  public Block block() {
    return block;
  }

  public @Nullable Frame caller() {
    return caller;
  }

  /** When it runs, in the caller's names. */
  public Expr guard() {
    return guard;
  }

  public int timeOf(Expr.Ref operand) {
    return times[Math.min(operand.at(), times.length - 1)];
  }

  /** True if this is that frame, or is called by it, however indirectly. */
  public boolean runsWithin(Frame other) {
    return id == other.id || (caller != null && caller.runsWithin(other));
  }
}
