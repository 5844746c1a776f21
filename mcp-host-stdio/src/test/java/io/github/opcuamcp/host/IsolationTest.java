package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.gms.GmsPack;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.testkit.Eventually;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * As in a plug-in system: the packs sit in a class loader that the context class loader cannot see.
 */
class IsolationTest {
  /** Runs inside the other loader. */
  public static final class Plugin implements BiFunction<String, Path, List<String>> {
    @Override
    public List<String> apply(String url, Path state) {
      try (ToolSet tools =
          ToolSet.builder()
              .add(new CorePack())
              .add(new HistoryPack())
              .add(new GmsPack())
              .add(new SchemaPack())
              .settings(CoreSettings.builder().server("plant", url).stateDir(state).build())
              .build()) {
        String temperature = DemoPlant.node("Line2.Oven.Temperature");
        return Map.of(
                "ReadValue", "{'nodeId':'" + DemoPlant.node("Line1.Oven.Recipe") + "'}",
                "WatchValues",
                    "{'nodeIds':['"
                        + temperature
                        + "'],'durationSeconds':30,'maximumNotifications':1}",
                "plot_history",
                    "{'node_ids':['"
                        + temperature
                        + "'],'start_time':'"
                        + Instant.now().minusSeconds(3600)
                        + "'}",
                "gms_list_systems", "{}",
                "schema_generate",
                    "{'typeId':'"
                        + DemoPlant.node("Types.Recipe")
                        + "','options':{'format':'Xsd','source':'Session'}}")
            .entrySet()
            .stream()
            .map(
                call ->
                    tools.call(
                        call.getKey(),
                        call.getValue().replace('\'', '"'),
                        CallContext.of(Caller.LOCAL)))
            .map(reply -> reply.structured() ? "answered" : reply.text())
            .toList();
      }
    }
  }

  @Test
  @SuppressWarnings("unchecked") // Plugin's own class is another in that loader.
  void thePacksWorkAndLeaveNoThread(@TempDir Path state) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (DemoPlant plant = DemoPlant.start();
        var loader =
            new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        var blind = new URLClassLoader(new URL[0], ClassLoader.getPlatformClassLoader())) {
      var plugin =
          (BiFunction<String, Path, List<String>>)
              loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
      Thread.currentThread().setContextClassLoader(blind);
      assertThat(plugin.apply(plant.url(), state)).containsOnly("answered");
      Thread.currentThread().setContextClassLoader(before);
      assertThat(plant.sessionCount()).isZero();
      // A thread inherits the context class loader of the one that made it.
      Eventually.holds(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .filteredOn(
                      thread ->
                          blind.equals(thread.getContextClassLoader())
                              && !thread.getName().matches("ForkJoinPool.*|CompletableFuture.*"))
                  .isEmpty());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
