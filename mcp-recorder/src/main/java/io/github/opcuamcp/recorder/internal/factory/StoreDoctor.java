package io.github.opcuamcp.recorder.internal.factory;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.capture.Recorder;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Presence;
import io.github.opcuamcp.recorder.internal.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** What {@code doctor} says of the store. */
final class StoreDoctor {
  private StoreDoctor() {}

  static void examine(Plan plan, PackFactory.Checkup checkup) {
    checkup.title("Recorder (" + plan.location() + ")");
    try (var store = new Store(plan.location())) {
      if (plan.location() instanceof Location.Folder folder
          && !examine(folder.path(), plan, checkup)) {
        return;
      }
      if (store.read(link -> examine(link, plan, checkup)).isEmpty()) {
        checkup.ok("store", "It is new, and is made when recording starts.");
      }
    } catch (ToolException e) {
      checkup.fail("store", Recorder.text(e));
    }
  }

  private static boolean examine(Path folder, Plan plan, PackFactory.Checkup checkup) {
    Path nearest = folder;
    while (!Files.exists(nearest) && nearest.getParent() != null) {
      nearest = requireNonNull(nearest.getParent());
    }
    if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
      checkup.fail(
          "store",
          nearest
              + " is no folder that this user may write to. Change its permissions, or recorder.store.");
      return false;
    }
    long free = nearest.toFile().getUsableSpace();
    if (free < plan.limits().maxBytes()) {
      checkup.warn(
          "disk",
          free / 1_000_000
              + " MB are free, which is less than maxBytes. A full disk leaves a gap.");
    }
    return true;
  }

  private static boolean examine(Link link, Plan plan, PackFactory.Checkup checkup) {
    List<String> faults = Store.check(link);
    if (!faults.isEmpty()) {
      checkup.fail(
          "store",
          "It is damaged: "
              + faults.get(0)
              + ". Restore it from a backup, or move the folder away to begin a new one.");
      return false;
    }
    var catalog = new Catalog(link);
    Limits limits = catalog.limits().orElse(plan.limits());
    checkup.ok(
        "store",
        "Version "
            + Store.VERSION
            + ", writable, "
            + link.bytes() / 1000
            + " kB, with "
            + limits
            + ".");
    if (!plan.limits().atLeast(limits).equals(plan.limits())) {
      checkup.warn(
          "limits",
          "The settings ask for "
              + plan.limits()
              + ". Only `opcua-mcp store limit` lowers the store's.");
    }
    long now = Ticks.of(Instant.now());
    for (String server : plan.targets().keySet()) {
      List<Presence> holders =
          catalog.present(server, now).stream().filter(Presence::holds).toList();
      holders.forEach(
          holder -> holder.problems().forEach(problem -> checkup.warn(server, problem)));
      if (!holders.isEmpty()) {
        checkup.ok(
            server,
            catalog.series(server).stream().filter(series -> series.isLive(now)).count()
                + " items are being recorded.");
      } else if (!plan.targetsOf(server).isEmpty()) {
        checkup.warn(server, "No process records it now. Run `opcua-mcp record`.");
      }
    }
    return true;
  }
}
