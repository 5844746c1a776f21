package io.github.opcuamcp.host.packs;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.tia.BridgeDoctor;
import io.github.opcuamcp.tia.TiaPack;
import io.github.opcuamcp.tia.TiaSettings;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The TIA pack's part of the settings, of {@code --demo} and of {@code doctor}. */
public final class TiaSupport {
  static final int DAY_MS = 86_400_000;

  /** The {@code tia} section of the settings file. */
  record Section(
      @Bounds(min = 1, max = DAY_MS) Optional<Long> timeoutMs,
      @Bounds(min = 1, max = DAY_MS) Optional<Long> slowTimeoutMs,
      @Bounds(min = 1, max = DAY_MS) Optional<Long> connectTimeoutMs,
      @Bounds(min = 1, max = DAY_MS) Optional<Long> softDeadlineMs,
      @Bounds(min = 1, max = DAY_MS) Optional<Long> planTtlMs,
      Optional<Boolean> readOnly,
      @Default("{}") Map<String, String> routes) {}

  private final TiaSettings.Builder tia = TiaSettings.builder();
  private final boolean named;
  private boolean simulated;

  TiaSupport(HostSettings settings) {
    Map<String, String> environment = new HashMap<>(settings.environment());
    // A demo must not reach a real bridge because of a variable that was set for something else.
    if (settings.tiaBridge().isPresent() || settings.demo()) {
      environment.remove("TIA_API_BASE");
    }
    tia.environment(environment);
    if (!settings.tia().isEmpty()) {
      apply(RecordCodec.of(Section.class).read(settings.tia(), "tia"));
    }
    settings
        .tiaBridge()
        .ifPresent(
            url -> at("--tia-bridge (tiaBridge in the settings file)", () -> tia.bridge(url)));
    named =
        settings.tiaBridge().isPresent() || !environment.getOrDefault("TIA_API_BASE", "").isBlank();
  }

  private void apply(Section section) {
    section.timeoutMs().map(Duration::ofMillis).ifPresent(tia::timeout);
    section.slowTimeoutMs().map(Duration::ofMillis).ifPresent(tia::slowTimeout);
    section.connectTimeoutMs().map(Duration::ofMillis).ifPresent(tia::connectTimeout);
    section.softDeadlineMs().map(Duration::ofMillis).ifPresent(tia::softDeadline);
    section.planTtlMs().map(Duration::ofMillis).ifPresent(tia::planTtl);
    section.readOnly().ifPresent(tia::readOnly);
    section
        .routes()
        .forEach((name, route) -> at("tia.routes." + name, () -> tia.route(name, route)));
  }

  private static void at(String setting, Runnable set) {
    try {
      set.run();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(setting + " " + e.getMessage(), e);
    }
  }

  /** Starts the bridge simulator unless a real bridge is set, and returns its URL. */
  Optional<String> startSimulator(Consumer<AutoCloseable> owner) {
    if (named) {
      return Optional.empty();
    }
    BridgeSimulator simulator = BridgeSimulator.start();
    owner.accept(simulator);
    tia.bridge(simulator.url());
    simulated = true;
    return Optional.of(simulator.url());
  }

  /** True if a bridge was named or is simulated, which adds the profile to the default. */
  boolean hasBridge() {
    return named || simulated;
  }

  Pack pack() {
    return binder -> {
      binder.install(new TiaPack());
      ToolBinder.replace(binder, TiaSettings.class).toInstance(tia.build());
    };
  }

  /** Prints the bridge's checks if the profile is selected. Returns false if one failed. */
  public boolean doctor(Host host, PrintStream out) {
    if (!host.settings().profiles().selects("tia")) {
      return true;
    }
    TiaSettings settings = tia.build();
    out.println((simulated ? "TIA bridge simulator (" : "TIA bridge (") + settings.bridge() + ")");
    List<BridgeDoctor.Finding> findings = BridgeDoctor.examine(settings);
    for (BridgeDoctor.Finding finding : findings) {
      String verdict =
          switch (finding.verdict()) {
            case OK -> "ok";
            case SKIPPED -> "skip";
            case FAILED -> "FAIL";
          };
      out.printf(
          "  %-4s %-24s %s%s%s%n",
          verdict,
          finding.name(),
          finding.route(),
          finding.inferred() ? " (inferred)" : "",
          finding.note().isEmpty() ? "" : ": " + ApprovalRequest.visible(finding.note()));
    }
    out.println("  Routes that change something are not tried.");
    return findings.stream().noneMatch(finding -> finding.verdict() == BridgeDoctor.Verdict.FAILED);
  }
}
