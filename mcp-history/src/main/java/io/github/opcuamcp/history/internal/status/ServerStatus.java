package io.github.opcuamcp.history.internal.status;

import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.value.UaTimes;
import io.github.opcuamcp.history.internal.source.Capabilities;
import io.github.opcuamcp.history.internal.source.Capabilities.Support;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.structured.BuildInfo;
import org.eclipse.milo.opcua.stack.core.types.structured.ServerDiagnosticsSummaryDataType;
import org.jspecify.annotations.Nullable;

/** What {@code get_server_status} answers. What is not known is null. */
@SnakeCase
record ServerStatus(
    boolean connected,
    @Nullable String endpointUrl,
    @Nullable String security,
    Identity serverIdentity,
    @Nullable String serverState,
    @Doc("Present if it is under 200 of 255.") Optional<Integer> serviceLevel,
    Optional<String> warning,
    @Nullable Instant currentTime,
    @Doc("The server's clock minus ours.") @Nullable Double clockSkewSeconds,
    @Nullable Instant startTime,
    @Nullable Build buildInfo,
    @Doc("Null if the server has them switched off.") @Nullable Diagnostics diagnostics,
    List<Namespace> namespaces,
    @Nullable String error,
    Offer capabilities) {

  @SnakeCase
  record Identity(
      boolean channelSecured,
      boolean serverAuthenticated,
      @Doc("pin if the server proved a trusted certificate, else none.")
          String authenticationMethod,
      @Doc(
              "What the settings say of writes and calls: blocked, secured, or insecure_override if they are allowed on a server that is not authenticated.")
          String control) {}

  @SnakeCase
  record Build(
      @Nullable String productName,
      @Nullable String productUri,
      @Nullable String manufacturerName,
      @Nullable String softwareVersion,
      @Nullable String buildNumber,
      @Nullable Instant buildDate) {
    static Build of(BuildInfo info) {
      return new Build(
          info.getProductName(),
          info.getProductUri(),
          info.getManufacturerName(),
          info.getSoftwareVersion(),
          info.getBuildNumber(),
          UaTimes.instant(info.getBuildDate()).orElse(null));
    }
  }

  @SnakeCase
  record Diagnostics(
      long serverViewCount,
      long currentSessionCount,
      long cumulatedSessionCount,
      long securityRejectedSessionCount,
      long rejectedSessionCount,
      long sessionTimeoutCount,
      long sessionAbortCount,
      long currentSubscriptionCount,
      long cumulatedSubscriptionCount,
      long publishingIntervalCount,
      long securityRejectedRequestsCount,
      long rejectedRequestsCount) {
    static Diagnostics of(ServerDiagnosticsSummaryDataType counts) {
      return new Diagnostics(
          counts.getServerViewCount().longValue(),
          counts.getCurrentSessionCount().longValue(),
          counts.getCumulatedSessionCount().longValue(),
          counts.getSecurityRejectedSessionCount().longValue(),
          counts.getRejectedSessionCount().longValue(),
          counts.getSessionTimeoutCount().longValue(),
          counts.getSessionAbortCount().longValue(),
          counts.getCurrentSubscriptionCount().longValue(),
          counts.getCumulatedSubscriptionCount().longValue(),
          counts.getPublishingIntervalCount().longValue(),
          counts.getSecurityRejectedRequestsCount().longValue(),
          counts.getRejectedRequestsCount().longValue());
    }
  }

  record Namespace(int index, String uri) {}

  @SnakeCase
  record Offer(
      @Doc("Counts the sessions that this name has had.") int sessionGeneration,
      @Nullable Instant checkedAt,
      List<String> aggregateFunctions,
      Supported support,
      Optional<String> note) {
    static Offer unknown(int generation) {
      return new Offer(
          generation,
          null,
          List.of(),
          new Supported(Support.UNKNOWN, Support.UNKNOWN, Support.UNKNOWN),
          Optional.empty());
    }

    static Offer of(int generation, Capabilities found) {
      return new Offer(
          generation,
          found.checkedAt(),
          List.copyOf(found.functions().keySet()),
          new Supported(found.history(), found.events(), found.aggregates()),
          Optional.of(
                  "This is only what the server announces. Many keep history without saying so; the history tools go by each node too, so try them.")
              .filter(
                  unused ->
                      found.history() != Support.SUPPORTED || found.events() != Support.SUPPORTED));
    }
  }

  record Supported(Support history, Support historyEvents, Support aggregate) {}
}
