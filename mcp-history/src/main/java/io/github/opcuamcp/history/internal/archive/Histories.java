package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Chooses the source that a tool reads from. */
public final class Histories {
  /** What to do about a server that keeps no history. */
  public static final String HOW_TO_RECORD =
      "To record from now on, call start_recording (the operator turns it on with the setting recorder), or WatchValues for under a minute. The past needs a historian that logs this server.";

  /** A server that is off must leave the recording most of the call's time. */
  private static final Duration PATIENCE = Duration.ofSeconds(4);

  private final Archives server;
  private final Optional<HistorySource> recorder;

  @Inject
  Histories(Archives server, Set<HistorySource> sources) {
    this.server = server;
    recorder =
        sources.stream().filter(source -> source.name().equals(Origin.RECORDING)).findFirst();
  }

  /** Only the server knows where a path leads, and a recording goes by NodeId. */
  private SignalRef located(SignalRef given, String argument, ToolCall call) {
    if (!given.node().isPath() || recorder.isEmpty()) {
      return given;
    }
    UaSession session = server.open(given.server(), call).session();
    return new SignalRef(
        given.server(), session.namespaces().portable(session.resolve(given.node(), argument)));
  }

  public Signal describe(SignalRef given, Origin origin, String argument, ToolCall call) {
    SignalRef variable = located(given, argument, call);
    return choose(
        origin,
        call,
        (source, within) -> source.describe(variable, argument, within),
        Histories::isKept);
  }

  public Events events(SignalRef given, Origin origin, ToolCall call) {
    SignalRef notifier = located(given, "node_id", call);
    return choose(
        origin, call, (source, within) -> source.events(notifier, within), events -> true);
  }

  /**
   * The recording of a variable, if that is where it is to be read. Empty leaves it to the server.
   */
  public Optional<Signal> recording(
      SignalRef variable, Origin origin, String argument, ToolCall call) {
    try {
      return origin == Origin.SERVER || (origin == Origin.AUTO && recorder.isEmpty())
          ? Optional.empty()
          : Optional.of(describe(variable, origin, argument, call)).filter(Origin::isRecording);
    } catch (ToolException e) {
      if (origin == Origin.AUTO && e.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A server may keep some variables and say of this one that it does not. */
  private static boolean isKept(Signal signal) {
    return signal instanceof ServerSignal own
        && own.history() != Capabilities.Support.NOT_SUPPORTED;
  }

  private <T> T choose(
      Origin origin,
      ToolCall call,
      BiFunction<HistorySource, ToolCall, T> open,
      Predicate<T> kept) {
    if (origin == Origin.RECORDER) {
      return open.apply(requireRecorder(), call);
    } else if (origin == Origin.SERVER || recorder.isEmpty()) {
      return open.apply(server, call);
    }
    T recorded;
    try {
      recorded = open.apply(recorder.get(), call);
    } catch (ToolException unrecorded) {
      try {
        return open.apply(server, call);
      } catch (ToolException e) {
        // A damaged store is the better explanation of why there is no history.
        throw e.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)
                && !unrecorded.is(ErrorKind.CAPABILITY_NOT_SUPPORTED)
                && !unrecorded.is(ErrorKind.INVALID_ARGUMENT)
            ? unrecorded
            : e;
      }
    }
    return briefly(call, within -> kept.test(open.apply(server, within))).orElse(false)
        ? open.apply(server, call)
        : recorded;
  }

  /** The server's answer, or empty if it has none soon. A refusal by the policy stands. */
  static <T> Optional<T> briefly(ToolCall call, Function<ToolCall, T> question) {
    try {
      return Optional.of(question.apply(call.detached(PATIENCE)));
    } catch (ToolException e) {
      if (e.is(ErrorKind.DENIED)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  Archives server() {
    return server;
  }

  Optional<HistorySource> recorder() {
    return recorder;
  }

  HistorySource requireRecorder() {
    return recorder.orElseThrow(
        () ->
            new ToolException(ErrorKind.CAPABILITY_NOT_SUPPORTED, "This host has no recorder.")
                .withHint("Leave source out to ask the server. " + HOW_TO_RECORD));
  }
}
