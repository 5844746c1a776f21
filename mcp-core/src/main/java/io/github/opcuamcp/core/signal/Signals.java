package io.github.opcuamcp.core.signal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.space.notes.PlantNotes;
import io.github.opcuamcp.core.internal.space.notes.VariableNote;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.jspecify.annotations.Nullable;

/** Turns a caller's names into signals, each from the source that covers most of the range. */
public final class Signals {
  /** The choice of a source that leaves it to the range. */
  public static final String AUTO = "auto";

  /** What to do about a server that keeps no history. */
  public static final String HOW_TO_RECORD =
      "To record from now on, call start_recording (the operator turns it on with the setting recorder), or WatchValues for under a minute. The past needs a historian that logs this server.";

  public static final int MOST = 2000;

  /** A server that is off must leave the other sources most of the call's time. */
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  /**
   * What a call asks of every name.
   *
   * @param source a source's name, or {@link #AUTO}
   */
  public record Query(String source, TimeRange range, ToolCall call) {}

  /**
   * Several signals, by what named them.
   *
   * @param lacks in sentences, what may be missing among them
   * @param unkept how many variables below the node have no history
   */
  public record Survey(
      Map<SignalRef, Signal> found,
      Map<SignalRef, ToolException> failed,
      List<String> lacks,
      int unkept) {}

  private record Candidate<T>(T item, String source, long coverage) {}

  private final Supplier<List<HistorySource>> sources;
  private final Optional<Formulas> formulas;
  private final Sessions sessions;
  private final Clock clock;
  private final PlantNotes plantNotes;

  /** The sources of the selected packs. */
  @Internal
  public interface Sources {
    List<HistorySource> all();
  }

  /** Makes signals of other signals, for names that no source has. */
  @Internal
  public interface Formulas {
    boolean isOne(String name);

    Signal compute(SignalRef formula, String argument, Query query, Signals operands);
  }

  @Inject
  Signals(
      Sources bound,
      Optional<Formulas> formulas,
      Sessions sessions,
      Clock clock,
      PlantNotes plantNotes) {
    this.plantNotes = plantNotes;
    this.formulas = formulas;
    this.sessions = sessions;
    this.clock = clock;
    sources =
        Suppliers.memoize(
            () ->
                bound.all().stream()
                    .sorted(Comparator.comparing(HistorySource::needsServer))
                    .toList());
  }

  /** The one source of them all, or else {@code mixed}. */
  public static String sourceOf(Collection<? extends Signal> signals) {
    return signals.stream()
        .map(Signal::source)
        .reduce((a, b) -> a.equals(b) ? a : "mixed")
        .orElse("mixed");
  }

  /**
   * The source for a continuation to name, since another would number and time its samples
   * differently. Empty if there is no other.
   */
  public Optional<String> toGoOnWith(String source) {
    return Optional.of(source).filter(name -> sources.get().size() > 1 && !name.equals("mixed"));
  }

  public Signal signal(SignalRef name, String argument, Query query) {
    Survey survey = signals(List.of(name), argument, query);
    return survey.found().values().stream()
        .findFirst()
        .orElseThrow(() -> Iterables.getOnlyElement(survey.failed().values()));
  }

  /** One that cannot be had does not fail the others. */
  public Survey signals(List<SignalRef> names, String argument, Query query) {
    Map<SignalRef, Signal> found = new HashMap<>();
    Map<SignalRef, ToolException> failed = new LinkedHashMap<>();
    Map<String, String> named =
        formulas.isEmpty() ? Map.of() : plantNotes.signals(query.call().caller());
    for (SignalRef name : names) {
      try {
        String formula = named.get(name.name().strip());
        if (formulas.isPresent() && formulas.get().isOne(name.name())) {
          found.put(name, formulas.get().compute(name, argument, query, this));
        } else if (formula != null && !isTaken(name, query)) {
          found.put(
              name,
              NotedSignal.remarking(
                  NotedSignal.named(
                      formulas
                          .orElseThrow()
                          .compute(
                              new SignalRef(name.session(), formula),
                              "The plant notes' signal " + Json.excerpt(name.name()),
                              query,
                              this),
                      name.name().strip(),
                      formula),
                  plantNotes.problem(query.call().caller()).stream().toList()));
        }
      } catch (ToolException e) {
        if (ends(e)) {
          throw e;
        }
        failed.put(name, e);
      }
    }
    names.stream()
        .distinct()
        .filter(name -> !found.containsKey(name) && !failed.containsKey(name))
        .collect(groupingBy(SignalRef::session, LinkedHashMap::new, Collectors.toList()))
        .forEach((session, group) -> variables(group, argument, query, found, failed));
    return new Survey(
        Maps.toMap(
            Iterables.filter(names, found::containsKey), ref -> requireNonNull(found.get(ref))),
        failed,
        List.of(),
        0);
  }

  public Events events(SignalRef notifier, Query query) {
    Map<SignalRef, ToolException> failed = new HashMap<>();
    List<Candidate<Events>> candidates =
        this.<Events>choose(
                List.of(notifier),
                query,
                failed,
                (source, refs) -> List.of(() -> source.events(refs.get(0), query.call())),
                Events::coverage)
            .get(notifier);
    if (candidates == null) {
      throw requireNonNull(failed.get(notifier));
    }
    return candidates.get(0).item();
  }

  /** All that any source keeps below a node. */
  public Survey below(SignalRef top, Query query) {
    Optional<String> session = session(top.session(), query.call().caller());
    Map<String, SignalRef> named = new LinkedHashMap<>();
    List<String> lacks = new ArrayList<>();
    Set<String> others = new HashSet<>();
    Map<SignalRef, ToolException> failed = new LinkedHashMap<>();
    List<HistorySource> asked = sources(session, query);
    for (HistorySource source : asked) {
      try {
        if (source.needsServer() && !named.isEmpty() && !answers(session, query.call())) {
          lacks.add(
              "The server does not answer, so these are only the variables that are kept elsewhere.");
          continue;
        }
        HistorySource.Below below = source.below(new SignalRef(session, top.name()), query.call());
        below
            .signals()
            .forEach(
                ref -> named.putIfAbsent(ref.name(), new SignalRef(top.session(), ref.name())));
        lacks.addAll(below.lacks());
        others.addAll(below.others());
      } catch (ToolException e) {
        if (ends(e) || (named.isEmpty() && source.equals(Iterables.getLast(asked)))) {
          throw e;
        }
        failed.put(top, e);
      }
    }
    others.removeAll(named.keySet());
    if (named.size() > MOST) {
      throw ToolException.limitExceeded(
          named.size()
              + " variables with a history lie below this node, and the limit is "
              + MOST
              + ".",
          "Give one machine's node as below, or list signals.");
    } else if (named.isEmpty() && failed.isEmpty()) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              ("No variable below "
                      + Json.excerpt(top.name())
                      + " has a history"
                      + (others.isEmpty() ? ". " : ", of " + others.size() + " there. ")
                      + String.join(" ", lacks))
                  .strip())
          .withHint(HOW_TO_RECORD);
    }
    Survey survey = signals(List.copyOf(named.values()), "below", query);
    failed.putAll(survey.failed());
    return new Survey(survey.found(), failed, lacks, others.size());
  }

  /**
   * For each name of one session, those that have it, the best first. A source that covers the
   * whole range ends the search.
   */
  private <T> Map<SignalRef, List<Candidate<T>>> choose(
      List<SignalRef> names,
      Query query,
      Map<SignalRef, ToolException> failed,
      BiFunction<HistorySource, List<SignalRef>, List<Supplier<T>>> lookUp,
      ToLongBiFunction<T, TimeRange> covered) {
    Optional<String> session = session(names.get(0).session(), query.call().caller());
    TimeRange range = untilNow(query.range());
    List<HistorySource> asked = sources(session, query);
    Map<SignalRef, List<Candidate<T>>> found = new HashMap<>();
    List<SignalRef> open = names;
    for (HistorySource source : asked) {
      if (open.isEmpty()
          || (source.needsServer()
              && found.keySet().containsAll(open)
              && !answers(session, query.call()))) {
        break;
      }
      Iterator<Supplier<T>> each =
          attempt(() -> lookUp.apply(source, namesIn(session, names, found, range)), open.size())
              .iterator();
      for (SignalRef name : open) {
        try {
          T item = each.next().get();
          // One that nothing else can stand in for is not measured, which may cost requests.
          long coverage =
              source.equals(Iterables.getLast(asked)) && !found.containsKey(name)
                  ? range.length()
                  : covered.applyAsLong(item, range);
          found
              .computeIfAbsent(name, unused -> new ArrayList<>())
              .add(new Candidate<>(item, source.name(), coverage));
        } catch (ToolException e) {
          if (ends(e) || (e.details().has(ErrorKind.CONNECTION_LOST) && !found.containsKey(name))) {
            throw e;
          }
          failed.merge(name, e, Signals::moreTelling);
        }
      }
      open = open.stream().filter(name -> isOpen(found.get(name), range)).toList();
    }
    failed.keySet().removeAll(found.keySet());
    found
        .values()
        .forEach(
            candidates ->
                candidates.sort(Comparator.comparingLong(candidate -> -candidate.coverage())));
    return found;
  }

  /** One that keeps back small changes gives way to one that covers as much without. */
  private static long coverage(Signal signal, TimeRange range) {
    return signal.samples().coverage(range) - (signal.deadband(range) > 0 ? 1 : 0);
  }

  private static <T> List<SignalRef> namesIn(
      Optional<String> session,
      List<SignalRef> names,
      Map<SignalRef, List<Candidate<T>>> found,
      TimeRange range) {
    return names.stream()
        .filter(name -> isOpen(found.get(name), range))
        .map(name -> new SignalRef(session, name.name()))
        .toList();
  }

  private static <T> boolean isOpen(@Nullable List<Candidate<T>> candidates, TimeRange range) {
    return candidates == null
        || candidates.stream().allMatch(candidate -> candidate.coverage() < range.length());
  }

  private static <T> List<Supplier<T>> attempt(Supplier<List<Supplier<T>>> lookUp, int count) {
    try {
      return lookUp.get();
    } catch (ToolException e) {
      return Collections.nCopies(
          count,
          () -> {
            throw e;
          });
    }
  }

  private static boolean ends(ToolException failure) {
    return failure.is(ErrorKind.CANCELLED) || failure.is(ErrorKind.DENIED);
  }

  /** A damaged store explains better than the server why there is no history. */
  private static ToolException moreTelling(ToolException earlier, ToolException later) {
    return later.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)
            && !earlier.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)
            && !earlier.is(ErrorKind.INVALID_ARGUMENT)
        ? earlier
        : later;
  }

  private static Signal best(List<Candidate<Signal>> candidates) {
    Signal best = candidates.get(0).item();
    List<String> notes =
        candidates.stream()
            .skip(1)
            .filter(other -> other.coverage() > 0)
            .map(
                other ->
                    "The source "
                        + other.source()
                        + " also has "
                        + Math.round(Ticks.seconds(other.coverage()))
                        + " s of this range, perhaps in more detail; source chooses it.")
            .toList();
    return notes.isEmpty()
        ? best
        : new ForwardingSignal(best) {
          @Override
          public List<String> notes(TimeRange range) {
            return Stream.concat(base.notes(range).stream(), notes.stream()).toList();
          }
        };
  }

  private TimeRange untilNow(TimeRange range) {
    long start = Math.min(range.start(), range.end());
    return new TimeRange(
        start,
        Math.max(
            start + 1, Math.min(Math.max(range.start(), range.end()), Ticks.of(clock.instant()))));
  }

  private boolean answers(Optional<String> session, ToolCall call) {
    try {
      sessions
          .borrow(session, call.detached(PATIENCE))
          .read(List.of(Requests.value(NodeIds.Server_NamespaceArray)));
      return true;
    } catch (ToolException e) {
      if (e.is(ErrorKind.DENIED)) {
        throw e;
      }
      return false;
    }
  }

  /** The session's listed name. A caller learns nothing of one that it may not use. */
  private Optional<String> session(Optional<String> given, Caller caller) {
    List<String> own =
        sources.get().stream().flatMap(source -> source.sessions(caller).stream()).toList();
    Optional<String> name = given.filter(text -> !text.isBlank()).map(String::strip);
    Optional<String> listed =
        name.isPresent()
            ? sessions
                .resolve(name.get(), caller)
                .or(() -> own.stream().filter(name.get()::equalsIgnoreCase).findFirst())
            : Optional.of(sessions.names(caller))
                .map(servers -> servers.isEmpty() ? own : servers)
                .filter(all -> all.size() == 1)
                .map(all -> all.get(0));
    return Optional.of(
        listed.orElseThrow(
            () ->
                Sessions.unknown(
                    name,
                    "session_name",
                    Stream.concat(sessions.names(caller).stream(), own.stream()).toList())));
  }

  private List<HistorySource> sources(Optional<String> session, Query query) {
    Caller caller = query.call().caller();
    boolean server = sessions.names(caller).contains(session.orElseThrow());
    List<HistorySource> fitting =
        sources.get().stream()
            .filter(source -> server || source.sessions(caller).contains(session.orElseThrow()))
            .toList();
    List<HistorySource> chosen =
        fitting.stream()
            .filter(
                source ->
                    query.source().equalsIgnoreCase(AUTO)
                        || query.source().equalsIgnoreCase(source.name()))
            .toList();
    if (chosen.isEmpty()) {
      String hint =
          "Leave source out, or give one of "
              + fitting.stream().map(HistorySource::name).toList()
              + ".";
      throw Set.of("recorder", AUTO).contains(query.source()) && server
          ? new ToolException(
                  ErrorKind.CAPABILITY_NOT_SUPPORTED,
                  "This host has no "
                      + (query.source().equals(AUTO) ? "history source." : "recorder."))
              .withHint(hint + " " + HOW_TO_RECORD)
          : ToolException.invalidArgument(
                  "source",
                  "must name a source of "
                      + session.orElseThrow()
                      + "; "
                      + Json.excerpt(query.source())
                      + " does not")
              .withHint(hint);
    }
    return chosen;
  }

  /** Looks up names of one session, and applies its notes. */
  private void variables(
      List<SignalRef> names,
      String argument,
      Query query,
      Map<SignalRef, Signal> found,
      Map<SignalRef, ToolException> failed) {
    Caller caller = query.call().caller();
    Optional<String> session = session(names.get(0).session(), caller);
    List<VariableNote> notes = plantNotes.variables(session.orElseThrow(), caller);
    Map<String, VariableNote> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, VariableNote> byText = new HashMap<>();
    for (VariableNote note : notes) {
      note.names().forEach(name -> byName.put(name, note));
      byText.put(note.node(), note);
      byText.put(note.address().toString(), note);
    }
    Map<SignalRef, SignalRef> meant =
        Maps.toMap(
            names,
            name ->
                Optional.ofNullable(byName.get(name.name().strip()))
                    .filter(unused -> !isTaken(name, query))
                    .map(note -> new SignalRef(name.session(), note.node()))
                    .orElse(name));
    Map<SignalRef, ToolException> failures = new HashMap<>();
    Map<SignalRef, List<Candidate<Signal>>> chosen =
        choose(
            meant.values().stream().distinct().toList(),
            query,
            failures,
            (source, refs) -> source.describeAll(refs, argument, query.call()),
            Signals::coverage);
    Optional<String> problem = plantNotes.problem(caller);
    boolean server = sessions.names(caller).contains(session.orElseThrow());
    Supplier<Optional<UaSession>> online = Suppliers.memoize(() -> online(session, query.call()));
    Supplier<Map<NodeId, VariableNote>> byNode =
        Suppliers.memoize(() -> plantNotes.byNode(online.get().orElseThrow()));
    meant.forEach(
        (name, ref) -> {
          List<Candidate<Signal>> candidates = chosen.get(ref);
          if (candidates == null) {
            failed.put(
                name,
                hinted(
                    requireNonNull(failures.get(ref)),
                    name,
                    ref,
                    Sets.union(byName.keySet(), plantNotes.signals(caller).keySet()),
                    problem));
            return;
          }
          Signal signal = best(candidates);
          List<String> remarks = new ArrayList<>(problem.stream().toList());
          Optional<VariableNote> note =
              Optional.ofNullable(byText.getOrDefault(ref.name(), byText.get(signal.id())));
          if (note.isEmpty() && server && !notes.isEmpty()) {
            if (online.get().isPresent()) {
              note = node(online.get().orElseThrow(), signal.id()).map(byNode.get()::get);
            } else {
              remarks.add(
                  "The server does not answer, so a plant note is used only if it names its variable as this call does.");
            }
          }
          found.put(
              name,
              NotedSignal.remarking(
                  note.isPresent() ? new NotedSignal(signal, note.get()) : signal, remarks));
        });
  }

  private static ToolException hinted(
      ToolException failure,
      SignalRef name,
      SignalRef meant,
      Set<String> known,
      Optional<String> problem) {
    Optional<String> word =
        name.equals(meant)
            ? Spelling.nearest(name.name(), known)
                .filter(near -> !near.equalsIgnoreCase(name.name().strip()))
                .map(near -> "Did you mean " + near + ", of the plant notes?")
            : Optional.of("By the plant notes, " + name.name() + " is " + meant.name() + ".");
    return word.isEmpty() && problem.isEmpty()
        ? failure
        : failure.withHint(
            Stream.of(word, problem, failure.hint())
                .flatMap(Optional::stream)
                .collect(Collectors.joining(" ")));
  }

  /**
   * True if the name is a path, a NodeId or a column as it stands. No name from the notes hides
   * one.
   */
  private boolean isTaken(SignalRef name, Query query) {
    Caller caller = query.call().caller();
    if (sessions.meansSeveral(name.session(), caller)) {
      return false;
    }
    Optional<String> session = session(name.session(), caller);
    boolean server = sessions.names(caller).contains(session.orElseThrow());
    Optional<UaSession> online = server ? online(session, query.call()) : Optional.empty();
    if (online.isPresent()) {
      return node(online.get(), name.name()).isPresent();
    }
    for (HistorySource source : sources.get()) {
      if (!source.needsServer()
          && (server || source.sessions(caller).contains(session.orElseThrow()))
          && has(source, new SignalRef(session, name.name()), query.call())) {
        return true;
      }
    }
    return false;
  }

  private static boolean has(HistorySource source, SignalRef name, ToolCall call) {
    try {
      var unused = source.describe(name, "name", call);
      return true;
    } catch (ToolException e) {
      if (ends(e)) {
        throw e;
      }
      return false;
    }
  }

  private Optional<UaSession> online(Optional<String> session, ToolCall call) {
    return answers(session, call) ? Optional.of(sessions.borrow(session, call)) : Optional.empty();
  }

  private static Optional<NodeId> node(UaSession session, String name) {
    NodeAddress address;
    try {
      address = NodeAddress.parseIdOrPath(name);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
    return session.find(address);
  }
}
