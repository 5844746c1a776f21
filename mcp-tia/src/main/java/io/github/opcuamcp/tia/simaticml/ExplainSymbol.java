package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.tia.internal.paging.ReplyPage;
import io.github.opcuamcp.tia.internal.plc.explain.ControllerValues;
import io.github.opcuamcp.tia.internal.plc.explain.Explanation;
import io.github.opcuamcp.tia.internal.plc.explain.Explanation.Evaluation;
import io.github.opcuamcp.tia.internal.plc.explain.Explanation.Verdict;
import io.github.opcuamcp.tia.internal.plc.explain.Findings;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

final class ExplainSymbol implements Tool<ExplainSymbol.Arguments, ExplainSymbol.Result> {
  private static final int MAX_NOTES = 8;
  // An output of a real machine depends on a thousand writes, which no one can read at once.
  private static final int MAX_LISTED = 50;

  record Arguments(
      @Doc(Exports.FOLDER) String path,
      @Doc("A tag, address or member, such as Motor or Belt_DB.Run.") @Size(min = 1, max = 1000)
          String symbol,
      @Doc("How many variables to follow back.") @Bounds(min = 1, max = 20) @Default("8") int depth,
      @Doc("The controller that runs the program; optional with one session.")
          Optional<String> sessionName,
      @Doc(Exports.CHARSET) Optional<String> charset) {}

  record Result(
      String symbol,
      @Doc("What the files' logic makes of the live values.") Verdict verdict,
      @Doc("False if code is missing or not understood, or the controller disagrees.")
          boolean certain,
      Optional<String> sessionName,
      Optional<String> computedValue,
      Optional<String> liveValue,
      @Doc("What keeps it off now.") List<Findings.Cause> blockers,
      @Doc("What gives it any other value now.") List<Findings.Cause> causes,
      List<Findings.Open> unknown,
      @Doc("Its own, in the order they run; then those of its operands.")
          List<Explanation.Step> writes,
      List<Explanation.Input> inputs,
      @Doc("Distant entries that were left out. Ask about an operand, or lower depth.") int omitted,
      List<String> notes) {}

  private final Exports exports;
  private final Sessions sessions;

  @Inject
  ExplainSymbol(Exports exports, Sessions sessions) {
    this.exports = exports;
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "tia_explain",
            "Explain a PLC output",
            "Follows a symbol back through a folder of exports and sources to its inputs. With a session it reads them from the running S7-1500 and names what blocks it now. Use it for \"why is this off?\". Needs no bridge.")
        .withTimeout(Duration.ofMinutes(2));
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    var explanation =
        new Explanation(
            exports.load(arguments.path(), arguments.charset(), true, call).program(),
            arguments.symbol(),
            arguments.depth(),
            call::checkpoint);
    List<String> notes = new ArrayList<>();
    Optional<String> name = arguments.sessionName().filter(given -> !given.isBlank());
    Optional<ControllerValues> snapshot = Optional.empty();
    if (name.isPresent() || sessions.names(call.caller()).size() == 1) {
      try {
        UaSession session = sessions.borrow(name, call);
        snapshot = Optional.of(ControllerValues.read(session, explanation.nodes()));
        name = Optional.of(session.name());
        notes.add("The values were read together, but are not from one PLC cycle.");
      } catch (ToolException e) {
        // The logic is worth having although a controller that no one named is away.
        if (name.isPresent() || !e.kind().equals(ErrorKind.ENDPOINT_OFFLINE)) {
          throw e;
        }
        notes.add("No values were read: " + e.getMessage());
      }
    } else {
      notes.add("No values were read. Pass sessionName to see what blocks it now.");
    }
    notes.add("The files may differ from what the CPU runs.");
    Evaluation result =
        snapshot
            .map(explanation::evaluate)
            .orElseGet(
                () ->
                    new Evaluation(
                        Verdict.NOT_EVALUATED,
                        Optional.empty(),
                        Optional.empty(),
                        List.of(),
                        List.of(),
                        List.of()));
    List<Explanation.Step> steps = explanation.steps();
    if (steps.isEmpty()) {
      notes.add(
          "Nothing in the files writes it. It is an input, or an HMI or other client sets it.");
    }
    addSome(result.contradictions(), notes);
    addSome(explanation.limits(), notes);
    if (!explanation.notFollowed().isEmpty()) {
      notes.add(
          "Not followed further: "
              + explanation.notFollowed().stream().limit(MAX_NOTES).collect(joining(", "))
              + (explanation.notFollowed().size() > MAX_NOTES ? " and more" : "")
              + ". Raise depth, or ask about one of them.");
    }
    List<Explanation.Input> inputs = explanation.inputs(snapshot);
    Set<String> deciding = new HashSet<>(Set.of(explanation.name()));
    for (Findings.Cause cause : result.causes()) {
      deciding.add(cause.condition());
      deciding.addAll(cause.via());
    }
    int all = result.causes().size() + result.unknown().size() + steps.size() + inputs.size();
    List<Object> entries =
        Stream.of(
                result.causes(),
                result.unknown(),
                some(steps, step -> deciding.contains(step.symbol())),
                some(inputs, input -> deciding.contains(input.symbol())))
            .<Object>flatMap(List::stream)
            .toList();
    ReplyPage<Object> page =
        ReplyPage.of(entries, 0, call.sizeOf(notes) + call.sizeOf(explanation.name()), call);
    List<Findings.Cause> causes = page.only(Findings.Cause.class);
    boolean off = result.verdict() == Verdict.OFF;
    return new Result(
        explanation.name(),
        result.verdict(),
        explanation.limits().isEmpty() && result.contradictions().isEmpty(),
        name,
        result.computed(),
        result.live(),
        off ? causes : List.of(),
        off ? List.of() : causes,
        page.only(Findings.Open.class),
        page.only(Explanation.Step.class),
        page.only(Explanation.Input.class),
        all - page.items().size(),
        notes);
  }

  /** The first that are preferred, and then the first others, all in their order. */
  private static <T> List<T> some(List<T> all, Predicate<T> preferred) {
    Set<T> kept =
        Stream.concat(all.stream().filter(preferred), all.stream().filter(preferred.negate()))
            .limit(MAX_LISTED)
            .collect(toSet());
    return all.stream().filter(kept::contains).toList();
  }

  private static void addSome(List<String> all, List<String> notes) {
    notes.addAll(all.subList(0, Math.min(MAX_NOTES, all.size())));
    if (all.size() > MAX_NOTES) {
      notes.add("There are " + (all.size() - MAX_NOTES) + " more notes like the last.");
    }
  }
}
