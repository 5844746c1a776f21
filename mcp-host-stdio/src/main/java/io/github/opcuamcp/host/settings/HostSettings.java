package io.github.opcuamcp.host.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.ProfileSet;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the operator has set for core and for the packs of the first release.
 *
 * @deprecated It cannot hold another pack's settings. Use {@link CoreSettings#builder}.
 */
@Deprecated
public record HostSettings(
    CoreSettings.Builder core,
    boolean demo,
    Optional<ProfileSet> profiles,
    Optional<ApprovalMode> approval,
    List<Path> nodeSets,
    Optional<String> tiaBridge,
    ObjectNode tia,
    Map<String, String> environment) {
  public static HostSettings of(CommandLine line, Map<String, String> processEnvironment) {
    return UsageException.translating(
        () -> {
          Settings all = Settings.of(line.internal(), processEnvironment);
          return new HostSettings(
              all.core(),
              all.demo(),
              all.profiles(),
              all.approval(),
              all.option("nodeset").stream().map(Path::of).toList(),
              all.option("tiaBridge").stream().findFirst(),
              all.given().apply("tia") instanceof ObjectNode section ? section : Json.object(),
              line.isOn("no-env") ? Map.of() : processEnvironment);
        });
  }
}
