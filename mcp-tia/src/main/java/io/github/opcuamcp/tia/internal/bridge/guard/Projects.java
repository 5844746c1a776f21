package io.github.opcuamcp.tia.internal.bridge.guard;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Route;
import jakarta.inject.Inject;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Remembers which project each caller works on, and which it opened, so that no change hits
 * another.
 */
public final class Projects {
  private record Binding(String path, boolean opened) {}

  private final Map<String, Binding> bindings = new ConcurrentHashMap<>();
  private final AtomicLong hardwareEdits = new AtomicLong();

  @Inject
  Projects() {}

  /** Paths are those of the bridge's Windows host. */
  public static String normalized(String path) {
    return path.replace('/', '\\').toLowerCase(Locale.ROOT);
  }

  public static boolean same(String path, String other) {
    return normalized(path).equals(normalized(other));
  }

  /** The path of the project that the bridge has open, as far as its status tells. */
  public static Optional<String> openPath(JsonNode status, Link link) {
    return !status.path("hasProject").asBoolean()
        ? Optional.empty()
        : Answers.text(status, "boundProjectPath", "projectPath")
            .or(
                () ->
                    link.askIfKnown(Route.PROJECT_INFO)
                        .flatMap(project -> Answers.text(project, "path")));
  }

  /**
   * Runs before each change. A caller that has not connected is bound to the project that it finds.
   *
   * @return the project's path, if the bridge tells it
   */
  public Optional<String> recheck(Link link) {
    JsonNode status = link.askIfKnown(Route.STATUS).orElseGet(Json::object);
    if (status.path("bindingDrift").asBoolean()) {
      throw conflict("TIA Portal no longer has the project open that the bridge was bound to.");
    }
    Optional<String> open = openPath(status, link);
    if (open.isPresent()) {
      String bound =
          bindings
              .computeIfAbsent(link.call().caller().id(), id -> new Binding(open.get(), false))
              .path();
      if (!same(bound, open.get())) {
        throw conflict("The open project is now " + open.get() + ", not " + bound + ".");
      }
    }
    return open;
  }

  private static ToolException conflict(String what) {
    return new ToolException("binding_conflict", what + " Nothing was changed.")
        .withHint("Ask the person which project is meant, and name it in tia_connect.");
  }

  /** Binds a caller to a project. Nobody else can then count as the one who opened another. */
  public void bind(Caller caller, String path, boolean opened) {
    bindings.replaceAll(
        (id, binding) -> same(binding.path(), path) ? binding : new Binding(binding.path(), false));
    bindings.put(caller.id(), new Binding(path, opened));
  }

  /** The project is closed: whoever opens it next, it was none of the present callers. */
  public void closed(Caller caller) {
    bindings.remove(caller.id());
    bindings.replaceAll((id, binding) -> new Binding(binding.path(), false));
  }

  public boolean wasOpenedBy(Caller caller, String path) {
    Binding binding = bindings.get(caller.id());
    return binding != null && binding.opened() && same(binding.path(), path);
  }

  /**
   * Notes a change that may touch the hardware configuration, in ways that the device tree does not
   * show.
   */
  public void noteHardwareEdit() {
    hardwareEdits.incrementAndGet();
  }

  public long hardwareEdits() {
    return hardwareEdits.get();
  }
}
