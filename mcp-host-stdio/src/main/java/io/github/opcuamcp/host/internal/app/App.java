package io.github.opcuamcp.host.internal.app;

import static java.util.stream.Collectors.joining;

import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.ProvisionException;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalInbox;
import io.github.opcuamcp.core.internal.platform.command.Option;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.ProfileSet;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.demo.internal.Simulator;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.OfferedPack;
import io.github.opcuamcp.host.internal.settings.OwnCommand;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The tool set that the settings ask for, and the simulators of {@code --demo}. */
public final class App implements AutoCloseable {
  private final Deque<AutoCloseable> simulators = new ConcurrentLinkedDeque<>();
  private final List<OfferedPack<?>> selected;
  private final CoreSettings settings;
  private final Injector injector;
  private final ToolSet tools;

  public App(Settings given) {
    this(given, List.of());
  }

  /** With what a transport adds to the tool set. */
  App(Settings given, List<Pack> additions) {
    CoreSettings.Builder core = given.core();
    ApprovalMode forSimulators = given.approval().orElse(ApprovalMode.WHEN_POSSIBLE);
    try {

      if (given.demo()) {
        DemoPlant plant = DemoPlant.start();
        simulators.push(plant);
        core.server(ServerSettings.of("demo", plant.url()).withSecurityMode(SecurityMode.NONE))
            .sandbox(plant.url(), forSimulators);
        given.packs().stream()
            .filter(
                pack ->
                    given
                        .profiles()
                        .map(named -> named.selects(pack.factory().profile()))
                        .orElse(true))
            .forEach(pack -> simulate(pack, url -> core.sandbox(url, forSimulators)));
      }
      // Only what is selected is installed, since each binding costs start-up time.
      selected =
          given.packs().stream()
              .filter(
                  pack ->
                      given
                          .profiles()
                          .map(named -> named.selects(pack.factory().profile()))
                          .orElseGet(pack::isDefault))
              .toList();
      settings =
          core.profiles(
                  given
                      .profiles()
                      .map(ProfileSet::toString)
                      .orElseGet(
                          () ->
                              selected.stream()
                                  .map(pack -> pack.factory().profile())
                                  .collect(joining(","))))
              .build();
      ToolSet.Builder builder =
          ToolSet.builder().settings(settings).replace(ApprovalInbox.class, inbox(settings));
      selected.forEach(pack -> builder.add(pack.create(settings)));
      additions.forEach(builder::add);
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

  private void simulate(OfferedPack<?> pack, Consumer<String> sandbox) {
    for (Option option : pack.factory().options()) {
      if (pack.option(option).isEmpty()) {
        Simulator.startFor(option.key())
            .ifPresent(
                simulator -> {
                  simulators.push(simulator.process());
                  pack.simulate(option, simulator.url());
                  sandbox.accept(simulator.url());
                });
      }
    }
  }

  /** Has another core load Guice while this one reads the settings. */
  public static void preload() {
    var loader =
        new Thread(() -> Guice.createInjector(ToolSet.builder().module()), "opcua-mcp-preload");
    loader.setDaemon(true);
    loader.start();
  }

  private static Misuse misuse(Throwable cause) {
    return new Misuse(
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

  /** The packs of the selected profiles. */
  public List<OfferedPack<?>> packs() {
    return selected;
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
        LoggerFactory.getLogger(App.class).warn("A simulator did not stop", e);
      }
    }
  }
}
