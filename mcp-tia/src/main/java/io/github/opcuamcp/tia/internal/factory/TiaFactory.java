package io.github.opcuamcp.tia.internal.factory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.internal.host.command.Option;
import io.github.opcuamcp.core.internal.host.command.PackCommand;
import io.github.opcuamcp.core.internal.host.command.StoredTools;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.tia.BridgeDoctor;
import io.github.opcuamcp.tia.TiaPack;
import io.github.opcuamcp.tia.TiaSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Makes {@link TiaPack}, which is in the default profile once a bridge is set. */
public final class TiaFactory implements PackFactory<TiaSection> {
  static final String BRIDGE_VARIABLE = "TIA_API_BASE";
  private static final String JOB_STATUS = "tia_job_status";
  private static final Option BRIDGE = Option.of("tia-bridge", "URL", "The TIA Portal bridge");

  @Override
  public String profile() {
    return "tia";
  }

  @Override
  public Class<TiaSection> settings() {
    return TiaSection.class;
  }

  @Override
  public List<Option> options() {
    return List.of(BRIDGE);
  }

  @Override
  public List<PackCommand> commands() {
    return List.of(
        new PackCommand(
            "simaticml",
            """
            simaticml show FILE      Print a TIA Portal export or source as text
            simaticml diff A B       Compare two exports, sources or folders
            """,
            (operands, out, err) -> SimaticMlCommand.run(operands, out, err)));
  }

  @Override
  public boolean isDefault(PackContext context) {
    return !context.option(BRIDGE).isEmpty()
        || !context.environment().getOrDefault(BRIDGE_VARIABLE, "").isBlank();
  }

  private static TiaSettings settingsOf(TiaSection section, PackContext context) {
    return section.over(context.environment(), context.option(BRIDGE).stream().findFirst());
  }

  @Override
  public StoredTools storedTools(TiaSection section, PackContext context) {
    return settingsOf(section, context).readOnly() ? StoredTools.UNKNOWN : StoredTools.ALL;
  }

  @Override
  public Pack create(TiaSection section, PackContext context) {
    TiaSettings settings = settingsOf(section, context);
    return binder -> {
      binder.install(new TiaPack());
      ToolBinder.in(binder, profile()).withSessions(); // For tia_explain.
      ToolBinder.replace(binder, TiaSettings.class).toInstance(settings);
    };
  }

  @Override
  public void doctor(TiaSection section, PackContext context, Checkup checkup) {
    TiaSettings settings = settingsOf(section, context);
    checkup.title(
        (context.isSimulated(BRIDGE) ? "TIA bridge simulator (" : "TIA bridge (")
            + settings.bridge()
            + ")");
    for (BridgeDoctor.Finding finding : BridgeDoctor.examine(settings)) {
      BiConsumer<String, String> verdict =
          switch (finding.verdict()) {
            case OK -> checkup::ok;
            case SKIPPED -> checkup::skip;
            case FAILED -> checkup::fail;
          };
      verdict.accept(
          finding.name(),
          finding.route()
              + (finding.inferred() ? " (inferred)" : "")
              + (finding.note().isEmpty() ? "" : ": " + finding.note()));
    }
    checkup.skip("changes", "Routes that change something are not tried.");
  }

  @Override
  public Reply awaitEnd(Reply first, ToolSet tools, CallContext context, Consumer<String> news) {
    Reply reply = first;
    while (tools.tool(JOB_STATUS).isPresent()
        && reply.json().path("status").asText().equals("running")
        && reply.json().has("jobId")) {
      news.accept("Waiting for job " + reply.json().get("jobId").asText());
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      reply =
          tools.call(
              JOB_STATUS,
              Json.object().<ObjectNode>set("jobId", reply.json().get("jobId")),
              context);
    }
    return reply;
  }
}
