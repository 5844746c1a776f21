package io.github.opcuamcp.host.packs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalInbox;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.host.internal.app.App;
import io.github.opcuamcp.host.internal.settings.Settings;
import io.github.opcuamcp.host.internal.settings.SiteKeys;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.host.settings.UsageException;
import java.nio.file.Path;

/**
 * The tool set that the settings ask for, and the simulators of {@code --demo}.
 *
 * @deprecated Use {@link ToolSet#builder}.
 */
@Deprecated
public final class Host implements AutoCloseable {
  private final App app;

  public Host(HostSettings given) {
    ObjectNode keys = Json.object().put("tiaBridge", given.tiaBridge().orElse(null));
    keys.set("tia", given.tia());
    keys.set("nodeset", Json.of(given.nodeSets().stream().map(Path::toString).toList()));
    app =
        UsageException.translating(
            () ->
                new App(
                    new Settings(
                        given.core(),
                        given.demo(),
                        given.profiles(),
                        given.approval(),
                        Settings.builtInPacks(keys, given.environment()),
                        keys::path,
                        SiteKeys.none())));
  }

  public static void preload() {
    App.preload();
  }

  public static ApprovalInbox inbox(CoreSettings settings) {
    return App.inbox(settings);
  }

  public CoreSettings settings() {
    return app.settings();
  }

  public ToolSet tools() {
    return app.tools();
  }

  public TiaSupport tia() {
    return new TiaSupport(app);
  }

  public <T> T get(Class<T> type) {
    return app.get(type);
  }

  @Override
  public void close() {
    app.close();
  }
}
