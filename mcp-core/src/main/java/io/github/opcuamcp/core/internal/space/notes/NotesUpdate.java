package io.github.opcuamcp.core.internal.space.notes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.internal.host.disk.SharedFiles;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Entries, in the form of the file, that a caller wants to have in the notes. */
public final class NotesUpdate {

  private final PlantNotes notes;
  private final ObjectNode entries;
  private final Caller caller;

  public NotesUpdate(PlantNotes notes, ObjectNode entries, Caller caller) {
    this.notes = notes;
    this.entries = entries;
    this.caller = caller;
  }

  /**
   * Fails as {@link #save} would, and writes nothing.
   *
   * @param servers all that the caller has
   */
  public void check(List<String> servers) {
    var unused = merged(servers);
  }

  /** Merges into the file as it is at this moment, so that no other writer's change is lost. */
  public void save(List<String> servers) {
    Path file = notes.file();
    try {
      var unused =
          SharedFiles.replace(
              Files.exists(file) ? file.toRealPath() : file,
              () -> Map.entry(merged(servers), true));
    } catch (IOException e) {
      throw new ToolException(
              ErrorKind.RESULT_DOMAIN,
              "The plant notes cannot be written (" + e.getClass().getSimpleName() + ").")
          .withHint("The operator can name a writable file with the setting notes.")
          .withCause(e);
    }
  }

  private String merged(List<String> servers) {
    String before;
    Notes old;
    try {
      before = PlantNotes.load(notes.file());
      old = NotesFormat.read(before);
    } catch (BrokenNotes e) {
      throw new ToolException(
              ErrorKind.RESULT_DOMAIN,
              notes.problem(caller).orElse("The plant notes are broken.") + " Nothing was saved.")
          .withHint("A person has to mend the file first.");
    }
    entries.path("servers").properties().forEach(server -> require(server.getKey()));
    if (entries.has("shifts")) {
      requireAll(servers, "Shifts hold");
    }
    entries
        .path("signals")
        .properties()
        .forEach(
            signal -> {
              String formula = signal.getValue().asText();
              Stream.of(formula, old.signals().getOrDefault(signal.getKey().strip(), ""))
                  .flatMap(text -> PlantNotes.serversOf(text, old.signals()).stream())
                  .forEach(this::require);
              if (isOpen(old.signals().getOrDefault(signal.getKey().strip(), ""))) {
                requireAll(servers, "The signal of this name holds");
              }
              if ((servers.size() > 1 || Clearance.of(caller).isNarrowed()) && isOpen(formula)) {
                throw ToolException.invalidArgument(
                    "signals", "must give each operand its server, as in {Line/Power}@line1");
              }
            });
    try {
      return NotesEditor.merge(before, entries);
    } catch (BrokenNotes e) {
      throw new ToolException(
          ErrorKind.INVALID_ARGUMENT, "The entries were not saved: " + e.getMessage());
    }
  }

  private void require(String server) {
    if (!notes.sees(server, caller) || !Clearance.of(caller).allows(Clearance.NOTES, server)) {
      Decision refusal = Clearance.lacking(Clearance.NOTES);
      throw ToolException.denied(refusal.reason(), refusal.hint());
    }
  }

  /** True if an operand is read from whichever server a call names. */
  private boolean isOpen(String formula) {
    Map<String, String> signals = notes.signals(caller);
    return NotesFormat.operands(formula).stream()
        .anyMatch(
            operand ->
                operand.server().isEmpty()
                    && (!signals.containsKey(operand.name())
                        || isOpen(signals.getOrDefault(operand.name(), ""))));
  }

  private void requireAll(List<String> servers, String what) {
    if (!notes.seesAll(caller)) {
      throw ToolException.denied(
          what + " for every server, and you do not have them all.", "Ask the administrator.");
    }
    servers.stream().filter(server -> notes.sees(server, caller)).forEach(this::require);
  }
}
