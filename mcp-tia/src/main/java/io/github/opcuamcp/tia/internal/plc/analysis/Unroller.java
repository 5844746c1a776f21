package io.github.opcuamcp.tia.internal.plc.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.tia.internal.plc.analysis.Cycle.Event;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import io.github.opcuamcp.tia.internal.plc.program.Logic;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Place;
import io.github.opcuamcp.tia.internal.plc.program.Statement;
import io.github.opcuamcp.tia.internal.plc.program.Statement.*;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Argument;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Walks a program as the CPU would, into every call, and notes each write in the cycle. */
final class Unroller {
  private static final int MAX_STEPS = 2_000_000;
  private static final int MAX_DEPTH = 64;
  private static final Pattern POINTER = Pattern.compile("(?i)Variant|Any|Pointer");
  private static final Pattern UNNAMED_ADDRESS = Pattern.compile("%(D[BI]|L[BWD]).*");

  private final Program program;
  private final Cycle cycle;
  private final Runnable checkpoint;
  private final Globals globals;
  private final Set<String> limits = new LinkedHashSet<>();
  // The blocks with a write that may reach a variable which it does not name.
  private final Set<String> unnamedWriters = new LinkedHashSet<>();
  private int steps;

  Unroller(Program program, Cycle cycle, Runnable checkpoint) {
    this.program = program;
    this.cycle = cycle;
    this.checkpoint = checkpoint;
    this.globals = new Globals(program);
  }

  /** Gives all that may hide a write, as sentences. */
  List<String> unroll(CallGraph graph) {
    limits.addAll(graph.limits());
    List<Block> obs = OrganizationBlocks.inOrder(program);
    boolean whole = !obs.isEmpty() && limits.isEmpty();
    limits.addAll(program.duplicates());
    if (!OrganizationBlocks.orderIsKnown(obs)) {
      limits.add(
          "The files do not give the numbers of the program cycle OBs, and so not their order.");
    }
    obs.forEach(block -> start(block, OrganizationBlocks.guard(block), null));
    Map<String, List<Block>> instances =
        program.blocks().stream()
            .collect(Collectors.groupingBy(block -> Names.key(block.property(Block.INSTANCE_OF))));
    for (String name : graph.neverCalled()) {
      Block block = requireNonNull(program.block(name));
      Expr guard =
          whole
              ? new Literal(Names.quoted(name) + " is never called")
              : Unknown.of(Names.quoted(name) + " is called", "no call of it is in the files");
      List<Block> own = instances.getOrDefault(Names.key(name), List.of());
      own.forEach(data -> start(block, guard, List.of(data.name())));
      if (own.isEmpty()) {
        start(block, guard, null);
      }
    }
    if (!unnamedWriters.isEmpty()) {
      limits.add(
          "Writes through references, pointers, POKE or absolute DB addresses are not matched with names. They are in "
              + CallGraph.some(List.copyOf(unnamedWriters))
              + ".");
    }
    return List.copyOf(limits);
  }

  private void start(Block block, Expr guard, @Nullable List<String> instance) {
    run(cycle.frame(block, null, guard, instance), 0);
  }

  private void run(Frame frame, int depth) {
    checkpoint.run();
    List<Statement> statements = frame.block.statements();
    steps += statements.size() + 1;
    for (int i = 0; i < statements.size(); i++) {
      frame.times[i] = cycle.events().size();
      if (statements.get(i) instanceof Write write) {
        add(
            cycle.variable(frame, write.target()),
            write.kind(),
            frame,
            write.guard(),
            frame,
            write.value(),
            frame,
            write.place());
      } else if (statements.get(i) instanceof Call call) {
        call(frame, call, i, depth);
      }
    }
    frame.times[statements.size()] = cycle.events().size();
  }

  private void call(Frame caller, Call call, int index, int depth) {
    Callee callee = Callee.of(program, caller.block, call);
    Block block = callee.block();
    List<String> instance =
        callee.instance() == null ? null : cycle.variable(caller, callee.instance());
    boolean recursive = false;
    for (Frame outer = caller; outer != null && block != null; outer = outer.caller) {
      recursive |= outer.block.name().equals(block.name());
    }
    if (block != null && (recursive || depth >= MAX_DEPTH || steps > MAX_STEPS)) {
      limits.add(
          recursive
              ? "Recursive calls are not followed."
              : "Calls are followed "
                  + MAX_DEPTH
                  + " deep and for "
                  + MAX_STEPS
                  + " statements; this program has more.");
    } else if (block != null && !(block.statements().isEmpty() && !block.gaps().isEmpty())) {
      enter(
          caller,
          call,
          callee,
          cycle.frame(block, caller, call.guard(), block.kind().equals("FB") ? instance : null),
          depth);
      return;
    }
    opaque(caller, call, index, callee, instance);
  }

  private void enter(Frame caller, Call call, Callee callee, Frame frame, int depth) {
    for (Argument argument : call.arguments()) {
      Member parameter = Callee.parameter(program, frame.block, argument);
      Direction direction = callee.direction(program, argument);
      if (parameter != null
          && argument.value() instanceof Ref actual
          && (POINTER.matcher(parameter.type()).matches()
              || (direction == Direction.IN_OUT
                  && !copyShows(caller, call, frame.block, parameter, actual)))) {
        frame.aliases.put(Names.key(parameter.name()), cycle.variable(caller, actual));
      } else if (parameter != null
          && (direction == Direction.IN || direction == Direction.IN_OUT)) {
        add(
            cycle.variable(frame, local(parameter, 0)),
            Kind.CALL_INPUT,
            frame,
            Literal.TRUE,
            caller,
            argument.value(),
            caller,
            call.place());
      }
    }
    run(frame, depth + 1);
    for (Argument argument : call.arguments()) {
      Direction direction = callee.direction(program, argument);
      Member parameter = Callee.parameter(program, frame.block, argument);
      if (direction != Direction.IN
          && argument.value() instanceof Ref actual
          && (parameter == null || !frame.aliases.containsKey(Names.key(parameter.name())))) {
        Expr value =
            parameter == null
                ? Unknown.of(argument.pin(), "the block has no such parameter")
                : local(parameter, Integer.MAX_VALUE);
        add(
            cycle.variable(caller, actual),
            direction == Direction.IN_OUT ? Kind.CALL_IN_OUT : Kind.CALL_OUTPUT,
            frame,
            Literal.TRUE,
            frame,
            direction == Direction.NEGATED_OUT ? Logic.not(value) : value,
            caller,
            call.place());
      }
    }
  }

  /**
   * An elementary InOut parameter is copied in, and back when the block ends. That differs from a
   * second name for its argument only if the block can reach the argument in another way too.
   */
  private boolean copyShows(Frame caller, Call call, Block block, Member parameter, Ref actual) {
    List<String> variable = cycle.variable(caller, actual);
    return Program.isOverlaid(block.members(), parameter)
        || (Sizes.isElementary(parameter)
            && (globals.touches(block, variable)
                || call.arguments().stream()
                        .filter(
                            other ->
                                other.value() instanceof Ref ref
                                    && Names.overlap(cycle.variable(caller, ref), variable))
                        .count()
                    > 1));
  }

  private static Ref local(Member member, int at) {
    return new Ref(true, List.of(member.name()), "#" + Names.plain(member.name()), at);
  }

  /** An instruction, or a block whose code is not at hand. */
  private void opaque(
      Frame frame, Call call, int index, Callee callee, @Nullable List<String> instance) {
    List<Argument> inputs =
        call.arguments().stream()
            .filter(argument -> callee.direction(program, argument) == Direction.IN)
            .toList();
    String text =
        callee.name()
            + "("
            + inputs.stream()
                .limit(8)
                .map(
                    argument ->
                        (argument.pin().isEmpty() ? "" : argument.pin() + " := ")
                            + Logic.text(argument.value()))
                .collect(joining(", "))
            + (inputs.size() > 8 ? ", …)" : ")");
    String name =
        callee.builtIn() ? callee.name().toUpperCase(Locale.ROOT).replaceFirst("_L?TIME$", "") : "";
    String reason =
        !callee.builtIn()
            ? "the code of this block is not followed"
            : Instructions.isTimerOrCounter(name)
                ? "timers and counters depend on the past"
                : name.endsWith("_TRIG") ? Logic.EDGE : "this instruction is not evaluated";
    Expr result = new Unknown(text, reason, inputs.stream().map(Argument::value).toList());
    if (Instructions.writesAnywhere(name)) {
      unnamedWriters.add(frame.block.name());
    }
    if (instance != null) {
      add(instance, Kind.INSTANCE, frame, call.guard(), frame, result, frame, call.place());
      Expr signal =
          inputs.stream()
              .filter(argument -> argument.pin().matches("(?i)IN|CLK"))
              .map(Argument::value)
              .findFirst()
              .orElse(null);
      if (signal != null && Set.of("TON", "TOF", "R_TRIG", "F_TRIG").contains(name)) {
        // At one level of its input, each of these has a certain output.
        Expr output =
            name.equals("TOF")
                ? Logic.or(signal, result)
                : Logic.and(name.equals("F_TRIG") ? Logic.not(signal) : signal, result);
        add(
            Names.concat(instance, List.of("Q")),
            Kind.INSTANCE,
            frame,
            call.guard(),
            frame,
            output,
            frame,
            call.place());
      }
    }

    for (Argument argument : call.arguments()) {
      Direction direction = callee.direction(program, argument);
      if (direction != Direction.IN && argument.value() instanceof Ref actual) {
        List<String> target = new ArrayList<>(cycle.variable(frame, actual));
        if (Instructions.writesRange(name) && Names.isIndex(target.get(target.size() - 1))) {
          target.set(target.size() - 1, Ref.ANY_INDEX);
        }
        Member own = actual.local() ? program.member(frame.block, actual.root()) : null;
        if (own != null
            && POINTER.matcher(own.type()).matches()
            && !frame.aliases.containsKey(Names.key(own.name()))) {
          unnamedWriters.add(frame.block.name());
        }
        Expr value = result;
        if (instance != null && direction != Direction.IN_OUT && !actual.isSynthetic()) {
          value = requireNonNull(callee.instance()).member(argument.pin()).readAt(index + 1);
        }
        add(
            target,
            direction == Direction.IN_OUT ? Kind.CALL_IN_OUT : Kind.CALL_OUTPUT,
            frame,
            call.guard(),
            frame,
            direction == Direction.NEGATED_OUT ? Logic.not(value) : value,
            frame,
            call.place());
      }
    }
  }

  private void add(
      List<String> target,
      Kind kind,
      Frame frame,
      Expr guard,
      Frame source,
      Expr value,
      Frame owner,
      Place place) {
    var event =
        new Event(
            cycle.events().size(), target, kind, frame, guard, source, value, owner.block, place);
    String address = target.get(cycle.home(target).isPresent() ? 1 : 0);
    if (target.contains("^")
        || (Names.isAbsolute(address) && UNNAMED_ADDRESS.matcher(address).matches())) {
      unnamedWriters.add(owner.block.name());
    }
    if (program.isUnsized(address)) {
      limits.add(
          "Some code writes tags whose types are not in the files, so they may overlap other tags.");
    }
    cycle.add(event);
  }
}
