package io.github.opcuamcp.tia.internal.plc.analysis;

import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Expr.Ref;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Statement;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Call;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Read;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Write;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The global variables that a block names, itself or in the blocks that it calls. */
final class Globals {
  private final Program program;
  // By block, then by the key of the root.
  private final Map<String, Map<String, Set<List<String>>>> paths = new HashMap<>();

  Globals(Program program) {
    this.program = program;
  }

  boolean touches(Block block, List<String> variable) {
    return paths
        .computeIfAbsent(block.name(), name -> collect(block))
        .getOrDefault(Names.key(variable.get(0)), Set.of())
        .stream()
        .anyMatch(path -> Names.overlap(path, variable));
  }

  private Map<String, Set<List<String>>> collect(Block first) {
    Map<String, Set<List<String>>> found = new HashMap<>();
    Set<String> seen = new HashSet<>(Set.of(first.name()));
    for (Deque<Block> queue = new ArrayDeque<>(List.of(first)); !queue.isEmpty(); ) {
      Block block = queue.remove();
      for (Statement statement : block.statements()) {
        if (statement instanceof Read read) {
          add(read.operand(), found);
        } else if (statement instanceof Write write) {
          add(write.target(), found);
        } else if (statement instanceof Call call) {
          call.arguments().forEach(argument -> add(argument.value(), found));
          Block callee = Callee.of(program, block, call).block();
          if (callee != null && seen.add(callee.name())) {
            queue.add(callee);
          }
        }
      }
    }
    return found;
  }

  private void add(Expr operand, Map<String, Set<List<String>>> found) {
    if (operand instanceof Ref ref && !ref.local()) {
      List<String> path = program.global(ref);
      found.computeIfAbsent(Names.key(path.get(0)), root -> new HashSet<>()).add(path);
    }
  }
}
