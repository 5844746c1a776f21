package io.github.opcuamcp.tia.internal.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.github.opcuamcp.tia.internal.analysis.Program.Callee;
import io.github.opcuamcp.tia.internal.program.Block;
import io.github.opcuamcp.tia.internal.program.Expr;
import io.github.opcuamcp.tia.internal.program.Expr.*;
import io.github.opcuamcp.tia.internal.program.Logic;
import io.github.opcuamcp.tia.internal.program.Member;
import io.github.opcuamcp.tia.internal.program.Names;
import io.github.opcuamcp.tia.internal.program.Place;
import io.github.opcuamcp.tia.internal.program.Statement;
import io.github.opcuamcp.tia.internal.program.Statement.*;
import io.github.opcuamcp.tia.internal.program.Statement.Argument;
import io.github.opcuamcp.tia.internal.program.Statement.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every write of one PLC cycle, in order, with each call unrolled for its own instance. A variable
 * is a global path, or one that starts with {@code #} and a frame's id if it lives only in that
 * call.
 */
public final class Cycle {
  private static final int MAX_STEPS = 2_000_000;
  private static final int MAX_DEPTH = 64;

  /**
   * One write.
   *
   * @param frame the frame that must run, in whose names the guard is
   * @param source the frame in whose names the value is
   * @param block the block that has the statement
   */
  public record Event(
      int time,
      List<String> target,
      Kind kind,
      Frame frame,
      Expr guard,
      Frame source,
      Expr value,
      Block block,
      Place place) {}

  private final Program program;
  private final Runnable checkpoint;
  private final List<Event> events = new ArrayList<>();
  private final Map<String, List<Event>> byRoot = new HashMap<>();
  private final List<Frame> frames = new ArrayList<>();
  private final Set<String> limits = new LinkedHashSet<>();
  private int steps;

  public Cycle(Program program, CallGraph graph, Runnable checkpoint) {
    this.program = program;
    this.checkpoint = checkpoint;
    limits.addAll(graph.limits());
    List<Block> obs =
        program.blocks().stream()
            .filter(block -> block.kind().equals("OB"))
            .sorted(Comparator.comparingLong(Cycle::number))
            .toList();
    boolean whole = !obs.isEmpty() && limits.isEmpty();
    limits.addAll(program.duplicates());
    obs.stream()
        .filter(Cycle::isStartup)
        .forEach(
            block ->
                start(
                    block,
                    new Literal(Names.quoted(block.name()) + " runs only at startup"),
                    null));
    obs.stream().filter(Cycle::isCyclic).forEach(block -> start(block, Literal.TRUE, null));
    obs.stream()
        .filter(block -> !isCyclic(block) && !isStartup(block))
        .forEach(
            block ->
                start(
                    block,
                    Unknown.of(
                        Names.quoted(block.name()) + " runs",
                        "it is not known to be a program cycle OB"),
                    null));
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
  }

  private static long number(Block block) {
    return requireNonNullElse(Longs.tryParse(block.property("Number")), 0L);
  }

  private static boolean isStartup(Block block) {
    return block.property("SecondaryType").equals("Startup")
        || number(block) == 100
        || (block.property("SecondaryType").isEmpty()
            && block.name().matches("(?i)Startup|OB100|COMPLETE RESTART"));
  }

  /** A source does not give an OB's event, so there only its number or usual name tells. */
  private static boolean isCyclic(Block block) {
    String event = block.property("SecondaryType");
    return event.isEmpty()
        ? number(block) == 1 || block.name().matches("(?i)Main(_[0-9]+)?|OB_?1|CYCL_EXC")
        : event.equals("ProgramCycle");
  }

  /** True for the guard of a block that does not run in the cycle, whose text says why. */
  public static boolean neverRuns(Frame root) {
    return root.caller == null && root.guard instanceof Literal && !Logic.isTrue(root.guard);
  }

  /** True if the frame, or one that calls it, does not run in the cycle. */
  public static boolean isIdle(Frame frame) {
    return frame.caller == null ? neverRuns(frame) : isIdle(frame.caller);
  }

  /** All that may hide a write, as sentences. */
  public List<String> limits() {
    return List.copyOf(limits);
  }

  List<Event> events() {
    return events;
  }

  public List<Frame> frames() {
    return Collections.unmodifiableList(frames);
  }

  private void start(Block block, Expr guard, @Nullable List<String> instance) {
    run(frame(block, null, guard, instance), 0);
  }

  private Frame frame(
      Block block, @Nullable Frame caller, Expr guard, @Nullable List<String> instance) {
    var frame = new Frame(frames.size(), block, caller, guard, instance);
    frames.add(frame);
    return frame;
  }

  private void run(Frame frame, int depth) {
    checkpoint.run();
    List<Statement> statements = frame.block.statements();
    steps += statements.size() + 1;
    for (int i = 0; i < statements.size(); i++) {
      frame.times[i] = events.size();
      if (statements.get(i) instanceof Write write) {
        add(
            variable(frame, write.target()),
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
    frame.times[statements.size()] = events.size();
  }

  private void call(Frame caller, Call call, int index, int depth) {
    Callee callee = program.callee(caller.block, call);
    Block block = callee.block();
    List<String> instance = callee.instance() == null ? null : variable(caller, callee.instance());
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
          frame(block, caller, call.guard(), block.kind().equals("FB") ? instance : null),
          depth);
      return;
    }
    opaque(caller, call, index, callee, instance);
  }

  private void enter(Frame caller, Call call, Callee callee, Frame frame, int depth) {
    for (Argument argument : call.arguments()) {
      Member parameter = program.parameter(frame.block, argument);
      Direction direction = program.direction(callee, argument);
      if (parameter != null
          && direction == Direction.IN_OUT
          && argument.value() instanceof Ref actual) {
        frame.aliases.put(Names.key(parameter.name()), variable(caller, actual));
      } else if (parameter != null && direction == Direction.IN) {
        add(
            variable(frame, local(parameter, 0)),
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
      Direction direction = program.direction(callee, argument);
      if ((direction == Direction.OUT || direction == Direction.NEGATED_OUT)
          && argument.value() instanceof Ref actual) {
        Member parameter = program.parameter(frame.block, argument);
        Expr value =
            parameter == null
                ? Unknown.of(argument.pin(), "the block has no such parameter")
                : local(parameter, Integer.MAX_VALUE);
        add(
            variable(caller, actual),
            Kind.CALL_OUTPUT,
            frame,
            Literal.TRUE,
            frame,
            direction == Direction.OUT ? value : Logic.not(value),
            caller,
            call.place());
      }
    }
  }

  private static Ref local(Member member, int at) {
    return new Ref(true, List.of(member.name()), "#" + Names.plain(member.name()), at);
  }

  /** An instruction, or a block whose code is not at hand. */
  private void opaque(
      Frame frame, Call call, int index, Callee callee, @Nullable List<String> instance) {
    List<Argument> inputs =
        call.arguments().stream()
            .filter(argument -> program.direction(callee, argument) == Direction.IN)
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
      Direction direction = program.direction(callee, argument);
      if (direction != Direction.IN && argument.value() instanceof Ref actual) {
        List<String> target = variable(frame, actual);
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
        new Event(events.size(), target, kind, frame, guard, source, value, owner.block, place);
    if (target.contains("^") || (target.get(0).startsWith("%D") && target.get(0).contains("."))) {
      limits.add(
          "Some code writes through references or absolute DB addresses, which are not matched with names.");
    }
    events.add(event);
    byRoot.computeIfAbsent(bucket(target), key -> new ArrayList<>()).add(event);
  }

  private String bucket(List<String> variable) {
    Bits bits = program.bits(variable.get(0));
    return bits != null ? "%" + bits.area() : Names.key(variable.get(0));
  }

  /** The variable that an operand names in that frame. */
  public List<String> variable(Frame frame, Ref operand) {
    List<String> rest = operand.path().subList(1, operand.path().size());
    if (!operand.local()) {
      return Names.isAbsolute(operand.root())
          ? Names.concat(List.of(program.named(operand.root())), rest)
          : operand.path();
    }
    Member member = program.member(frame.block, operand.root());
    String name = member == null ? operand.root() : member.name();
    List<String> start = frame.aliases.get(Names.key(name));
    if (start == null) {
      start =
          Names.concat(
              frame.instance != null && member != null && !member.section().equals("Temp")
                  ? frame.instance
                  : List.of("#" + frame.id),
              List.of(name));
    }
    return Names.concat(start, rest);
  }

  /** The frame that a variable lives in; empty if it outlasts the call. */
  public Optional<Frame> home(List<String> variable) {
    Integer id =
        variable.size() > 1 && variable.get(0).startsWith("#")
            ? Ints.tryParse(variable.get(0).substring(1))
            : null;
    return id == null || id < 0 || id >= frames.size()
        ? Optional.empty()
        : Optional.of(frames.get(id));
  }

  /** An address by the name of its tag. */
  public List<String> global(Ref symbol) {
    return Names.concat(
        List.of(program.named(symbol.root())), symbol.path().subList(1, symbol.path().size()));
  }

  /** The writes that may change any part of the variable, in order. */
  public List<Event> writes(List<String> variable) {
    Bits bits = program.bits(variable.get(0));
    return byRoot.getOrDefault(bucket(variable), List.of()).stream()
        .filter(
            event ->
                (bits == null || event.target().get(0).equalsIgnoreCase(variable.get(0)))
                    ? Names.overlap(event.target(), variable)
                    : bits.overlaps(requireNonNull(program.bits(event.target().get(0)))))
        .toList();
  }

  /** True if two roots are one name, or two names of the same bits. */
  public boolean sameRoot(String left, String right) {
    Bits bits = program.bits(left);
    return left.equalsIgnoreCase(right) || (bits != null && bits.equals(program.bits(right)));
  }
}
