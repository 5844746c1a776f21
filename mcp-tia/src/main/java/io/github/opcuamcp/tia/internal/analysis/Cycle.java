package io.github.opcuamcp.tia.internal.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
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
  private static final Pattern POINTER = Pattern.compile("(?i)Variant|Any|Pointer");
  private static final Pattern LOCAL_ADDRESS = Pattern.compile("%L[BWD]?[0-9].*");
  private static final Pattern UNNAMED_ADDRESS = Pattern.compile("%(D[BI]|L[BWD]).*");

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
  private final Globals globals;
  private final List<Event> events = new ArrayList<>();
  private final Map<String, List<Event>> byRoot = new HashMap<>();
  private final List<Frame> frames = new ArrayList<>();
  private final Set<String> limits = new LinkedHashSet<>();
  // The blocks with a write that may reach a variable which it does not name.
  private final Set<String> unnamedWriters = new LinkedHashSet<>();
  private int steps;

  public Cycle(Program program, CallGraph graph, Runnable checkpoint) {
    this.program = program;
    this.checkpoint = checkpoint;
    limits.addAll(graph.limits());
    this.globals = new Globals(program);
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
          && argument.value() instanceof Ref actual
          && (POINTER.matcher(parameter.type()).matches()
              || (direction == Direction.IN_OUT
                  && !copyShows(caller, call, frame.block, parameter, actual)))) {
        frame.aliases.put(Names.key(parameter.name()), variable(caller, actual));
      } else if (parameter != null
          && (direction == Direction.IN || direction == Direction.IN_OUT)) {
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
      Member parameter = program.parameter(frame.block, argument);
      if (direction != Direction.IN
          && argument.value() instanceof Ref actual
          && (parameter == null || !frame.aliases.containsKey(Names.key(parameter.name())))) {
        Expr value =
            parameter == null
                ? Unknown.of(argument.pin(), "the block has no such parameter")
                : local(parameter, Integer.MAX_VALUE);
        add(
            variable(caller, actual),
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
    List<String> variable = variable(caller, actual);
    return Program.isOverlaid(block.members(), parameter)
        || (Sizes.isElementary(parameter)
            && (globals.touches(block, variable)
                || call.arguments().stream()
                        .filter(
                            other ->
                                other.value() instanceof Ref ref
                                    && Names.overlap(variable(caller, ref), variable))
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
      Direction direction = program.direction(callee, argument);
      if (direction != Direction.IN && argument.value() instanceof Ref actual) {
        List<String> target = new ArrayList<>(variable(frame, actual));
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
        new Event(events.size(), target, kind, frame, guard, source, value, owner.block, place);
    String address = target.get(home(target).isPresent() ? 1 : 0);
    if (target.contains("^")
        || (Names.isAbsolute(address) && UNNAMED_ADDRESS.matcher(address).matches())) {
      unnamedWriters.add(owner.block.name());
    }
    if (program.isUnsized(address)) {
      limits.add(
          "Some code writes tags whose types are not in the files, so they may overlap other tags.");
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
      return Names.isAbsolute(operand.root()) && LOCAL_ADDRESS.matcher(operand.root()).matches()
          ? Names.concat(List.of("#" + frame.id), operand.path())
          : program.global(operand);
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

  /** True if two roots are one name, or two names of the same bits with the same type. */
  public boolean sameRoot(String left, String right) {
    Bits bits = program.bits(left);
    return left.equalsIgnoreCase(right)
        || (bits != null && bits.equals(program.bits(right)) && typeOf(left).equals(typeOf(right)));
  }

  private String typeOf(String root) {
    Member tag = program.tag(root);
    return tag == null ? "" : tag.type();
  }

  /** True for an input, which the CPU overwrites before each cycle. */
  public boolean isInput(List<String> variable) {
    Bits bits = program.bits(variable.get(0));
    return bits != null && bits.area() == 'I';
  }
}
