package io.github.opcuamcp.core.internal.space.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * The plant's notes as they are now, and as far as a caller may see them. While the file is broken,
 * the last good one holds.
 */
public final class PlantNotes {

  /** A shift, which lasts until the next one starts. */
  public record Shift(String name, LocalTime start) {}

  /** A machine. Its signals are named as in a call of a history tool on its server. */
  public record Machine(
      String server,
      String name,
      String state,
      List<String> running,
      List<String> plannedStop,
      Optional<String> total,
      Optional<String> good,
      Optional<String> reject,
      Optional<Duration> idealCycle,
      Optional<String> stopReason) {}

  /** Where a session's notes lead. Paths cost requests, so they are kept for a minute. */
  private static final class Places {
    final long made = System.nanoTime();
    final Map<String, Optional<NodeId>> nodes = new ConcurrentHashMap<>();
  }

  private final Path file;
  private final Sessions sessions;
  private final List<String> configured;
  private String text = "";
  private Notes good = Notes.NONE;
  private Optional<BrokenNotes> fault = Optional.empty();
  private boolean unread;

  @Inject
  PlantNotes(CoreSettings settings, Sessions sessions) {
    this.file = settings.notes();
    this.sessions = sessions;
    this.configured = settings.servers().stream().map(ServerSettings::name).toList();
  }

  /**
   * The shifts, by their start. It fails if there are none and the file is broken, since that is
   * the likely reason.
   */
  public List<Shift> shifts() {
    List<Shift> shifts = now().shifts();
    if (shifts.isEmpty()) {
      problem(false)
          .ifPresent(
              problem -> {
                throw new ToolException(
                    ErrorKind.INVALID_ARGUMENT, "No shifts are known. " + problem);
              });
    }
    return shifts;
  }

  /** The machines of a session's server. */
  public List<Machine> machines(UaSession session) {
    return now().machines().stream()
        .filter(
            each ->
                each.server().equalsIgnoreCase(session.name())
                    && sees(each.server(), session.call().caller()))
        .toList();
  }

  /** The machine of this name, on the given server or else on any of the caller's. */
  public Machine machine(String name, Optional<String> session, Caller caller) {
    Optional<String> server = session.map(String::strip).filter(given -> !given.isEmpty());
    List<Machine> known =
        now().machines().stream()
            .filter(
                each ->
                    sees(each.server(), caller)
                        && server
                            .map(each.server()::equalsIgnoreCase)
                            .orElseGet(() -> sessions.resolve(each.server(), caller).isPresent()))
            .toList();
    List<Machine> named =
        known.stream().filter(each -> each.name().equalsIgnoreCase(name.strip())).toList();
    if (named.isEmpty()) {
      throw ToolException.invalidArgument(
              "machine",
              "must name a machine of the plant notes; " + Json.excerpt(name) + " does not")
          .withHint(
              (known.isEmpty()
                      ? "The notes have no machine here; SaveNotes adds one."
                      : Spelling.hint(name, known.stream().map(Machine::name).distinct().toList()))
                  + problem(caller).map(problem -> " " + problem).orElse(""));
    }
    if (named.size() > 1) {
      throw ToolException.invalidArgument(
          "session_name",
          "is required, since several servers have this machine: "
              + String.join(", ", named.stream().map(Machine::server).toList()));
    }
    return named.get(0);
  }

  /** The notes on a server's variables, or on a table's columns. */
  public List<VariableNote> variables(String server, Caller caller) {
    List<VariableNote> notes = now().variables().getOrDefault(server, List.of());
    return notes.isEmpty() || sees(server, caller) ? notes : List.of();
  }

  /** The notes on a session's variables by node. Those whose node is missing are left out. */
  public Map<NodeId, VariableNote> byNode(UaSession session) {
    List<VariableNote> notes = variables(session.name(), session.call().caller());
    if (notes.isEmpty()) {
      return Map.of();
    }
    if (System.nanoTime() - session.cached(Places.class, Places::new).made
        > Duration.ofMinutes(1).toNanos()) {
      session.forget(Places.class);
    }
    Places places = session.cached(Places.class, Places::new);
    Map<NodeId, VariableNote> found = new LinkedHashMap<>();
    for (VariableNote note : notes) {
      Optional<NodeId> node = places.nodes.get(note.node());
      if (node == null) {
        node = find(session, note);
        places.nodes.put(note.node(), node);
      }
      node.ifPresent(id -> found.putIfAbsent(id, note));
    }
    return found;
  }

  private static Optional<NodeId> find(UaSession session, VariableNote note) {
    try {
      return session.find(note.address());
    } catch (ToolException e) {
      // A path that is ambiguous or closed to this user must not fail reads of other nodes.
      if (e.is(ErrorKind.INVALID_ARGUMENT)
          || (e.is(ErrorKind.SERVICE) && !Statuses.isOverload(e))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The formulas by name, ignoring case, but for those with a server that the caller lacks. */
  public Map<String, String> signals(Caller caller) {
    Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, String> all = now().signals();
    all.forEach(
        (name, formula) -> {
          if (serversOf(formula, all).stream().allMatch(server -> sees(server, caller))) {
            seen.put(name, formula);
          }
        });
    return seen;
  }

  /** The servers that a formula names, with those of the signals in it. */
  static Set<String> serversOf(String formula, Map<String, String> signals) {
    Set<String> servers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (NotesFormat.Operand operand : NotesFormat.operands(formula)) {
      operand.server().ifPresent(servers::add);
      Optional.ofNullable(signals.get(operand.name()))
          .ifPresent(inner -> servers.addAll(serversOf(inner, signals)));
    }
    return servers;
  }

  /**
   * What is wrong with the file, in sentences. The fault may quote any server's notes, so a user
   * who lacks a server gets only the line.
   */
  public Optional<String> problem(Caller caller) {
    return problem(seesAll(caller));
  }

  private synchronized Optional<String> problem(boolean inFull) {
    refresh();
    return fault.map(
        broken ->
            "The plant notes ("
                + file.getFileName()
                + ") are broken"
                + (broken.line > 0 ? " in line " + broken.line : "")
                + (inFull ? ": " + broken.getMessage() : ".")
                + (good.equals(Notes.NONE)
                    ? " No notes are used."
                    : " The last good version is used."));
  }

  boolean seesAll(Caller caller) {
    return Clearance.of(caller).sees(Clearance.ALL_SERVERS)
        && configured.stream().allMatch(server -> sees(server, caller));
  }

  /**
   * Anyone can give a table or an own session a name, so on a shared host only the host's servers
   * have notes.
   */
  boolean sees(String server, Caller caller) {
    return sessions.isReserved(server)
        ? sessions.names(caller).stream().anyMatch(server::equalsIgnoreCase)
        : !Clearance.of(caller).isNarrowed();
  }

  synchronized Notes now() {
    refresh();
    return good;
  }

  /** Compares the text itself, since two edits can have the same size and time. */
  private void refresh() {
    String current;
    try {
      current = load(file);
    } catch (BrokenNotes e) {
      fault = Optional.of(e);
      unread = true;
      return;
    }
    if (unread || !current.equals(text)) {
      text = current;
      unread = false;
      try {
        good = NotesFormat.read(current);
        fault = Optional.empty();
      } catch (BrokenNotes e) {
        fault = Optional.of(e);
      }
    }
  }

  static String load(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(NotesFormat.MAX_BYTES + 1);
      if (bytes.length > NotesFormat.MAX_BYTES) {
        throw new BrokenNotes(0, "the file is larger than 1 MiB.");
      }
      String read = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return read.startsWith("\uFEFF") ? read.substring(1) : read;
    } catch (NoSuchFileException e) {
      return "";
    } catch (CharacterCodingException e) {
      throw new BrokenNotes(0, "the file must be saved as UTF-8.");
    } catch (IOException e) {
      throw new BrokenNotes(0, "the file cannot be read (" + e.getClass().getSimpleName() + ").");
    }
  }

  Path file() {
    return file;
  }
}
