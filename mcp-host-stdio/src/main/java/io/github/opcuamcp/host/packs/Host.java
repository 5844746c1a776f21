package io.github.opcuamcp.host.packs;

import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.ProvisionException;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalInbox;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.ProfileSet;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.gms.GmsPack;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.host.settings.OwnCommand;
import io.github.opcuamcp.host.settings.UsageException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The tool set that the settings ask for, and the simulators of {@code --demo}. */
public final class Host implements AutoCloseable {
  private final Deque<AutoCloseable> simulators = new ConcurrentLinkedDeque<>();
  private final TiaSupport tia;
  private final CoreSettings settings;
  private final Injector injector;
  private final ToolSet tools;

  public Host(HostSettings given) {
    CoreSettings.Builder core = given.core();
    ApprovalMode forSimulators = given.approval().orElse(ApprovalMode.WHEN_POSSIBLE);
    try {
      tia = new TiaSupport(given);
      if (given.demo()) {
        DemoPlant plant = DemoPlant.start();
        simulators.push(plant);
        core.server(ServerSettings.of("demo", plant.url()).withSecurityMode(SecurityMode.NONE))
            .sandbox(plant.url(), forSimulators);
        tia.startSimulator(simulators::push).ifPresent(url -> core.sandbox(url, forSimulators));
      }
      ProfileSet profiles =
          given
              .profiles()
              .orElse(
                  ProfileSet.parse("core,gms,schemas,history" + (tia.hasBridge() ? ",tia" : "")));
      settings = core.profiles(profiles.toString()).build();
      ToolSet.Builder builder =
          ToolSet.builder()
              .settings(settings)
              .replace(ApprovalInbox.class, inbox(settings))
              .add(new CorePack());
      // Only what is selected is installed, since each binding costs start-up time.
      BiConsumer<String, Supplier<Pack>> offer =
          (profile, pack) ->
              Optional.of(pack)
                  .filter(unused -> profiles.selects(profile))
                  .map(Supplier::get)
                  .ifPresent(builder::add);
      offer.accept("history", HistoryPack::new);
      offer.accept("gms", GmsPack::new);
      offer.accept("schemas", () -> SchemaSupport.pack(given.nodeSets()));
      offer.accept("tia", tia::pack);
      injector = Guice.createInjector(builder.module());
      tools = injector.getInstance(ToolSet.class);
    } catch (ProvisionException | CreationException e) {
      throw e.getCause() instanceof IllegalArgumentException
              || e.getCause() instanceof ToolException
          ? misuse(e.getCause())
          : e;
    } catch (IllegalArgumentException | ToolException e) {
      throw misuse(e);
    }
  }

  /** Has another core load Guice while this one reads the settings. */
  public static void preload() {
    var loader = new Thread(() -> Guice.createInjector(new CorePack()), "opcua-mcp-preload");
    loader.setDaemon(true);
    loader.start();
  }

  private static UsageException misuse(Throwable cause) {
    return new UsageException(
        cause.getMessage()
            + (cause instanceof ToolException failure
                ? failure.hint().map(hint -> " " + hint).orElse("")
                : ""));
  }

  /** Where changes wait for {@code opcua-mcp approve}. */
  public static ApprovalInbox inbox(CoreSettings settings) {
    Path folder = settings.stateDir();
    return new ApprovalInbox(
        folder.resolve("approvals"),
        OwnCommand.line("approve", "--state-dir", folder.toString()),
        Clock.systemUTC());
  }

  public CoreSettings settings() {
    return settings;
  }

  public ToolSet tools() {
    return tools;
  }

  public TiaSupport tia() {
    return tia;
  }

  /** One of core's collaborators, such as {@link Sessions}. */
  public <T> T get(Class<T> type) {
    return injector.getInstance(type);
  }

  /** Synchronized so that the shutdown hook waits for a close that is under way. */
  @Override
  public synchronized void close() {
    tools.close();
    for (AutoCloseable simulator = simulators.poll();
        simulator != null;
        simulator = simulators.poll()) {
      try {
        simulator.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(Host.class).warn("A simulator did not stop", e);
      }
    }
  }
}
