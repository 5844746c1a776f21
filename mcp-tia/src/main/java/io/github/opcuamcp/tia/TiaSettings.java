package io.github.opcuamcp.tia;

import io.github.opcuamcp.tia.internal.bridge.Route;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Where the bridge is, and how long to wait for it. A host passes these with {@code
 * ToolSet.builder().replace(TiaSettings.class, settings)}.
 */
public final class TiaSettings {
  /** The longest that a call waits for a job. Most MCP clients give up after 30 seconds. */
  public static final Duration MAX_SOFT_DEADLINE = Duration.ofSeconds(25);

  private final String bridge;
  private final Duration timeout;
  private final Duration slowTimeout;
  private final Duration connectTimeout;
  private final Duration softDeadline;
  private final Duration planTtl;
  private final boolean readOnly;
  private final Map<String, String> routes;

  private TiaSettings(Builder from) {
    bridge = from.bridge;
    timeout = from.timeout;
    slowTimeout = from.slowTimeout;
    connectTimeout = from.connectTimeout;
    softDeadline = from.softDeadline;
    planTtl = from.planTtl;
    readOnly = from.readOnly;
    routes = Map.copyOf(from.routes);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The bridge's URL as it was given, which is how policy and audit name it. */
  public String bridge() {
    return bridge;
  }

  /** The limit of an ordinary request. */
  public Duration timeout() {
    return timeout;
  }

  /** The limit of a slow request, such as a catalog search or an import. */
  public Duration slowTimeout() {
    return slowTimeout;
  }

  /** The limit of a request that may start TIA Portal. */
  public Duration connectTimeout() {
    return connectTimeout;
  }

  /** How long a call waits for its job before it answers {@code running}. */
  public Duration softDeadline() {
    return softDeadline;
  }

  /** How long a {@code planHash} is valid. */
  public Duration planTtl() {
    return planTtl;
  }

  /** True if only the tools that read are offered. */
  public boolean readOnly() {
    return readOnly;
  }

  /** The overridden routes, by name. */
  public Map<String, String> routes() {
    return routes;
  }

  /**
   * Collects settings. A value that cannot work is refused with a message that reads on from its
   * name.
   */
  public static final class Builder {
    private final Map<String, String> routes = new HashMap<>();
    private String bridge = "http://localhost:5000";
    private Duration timeout = Duration.ofSeconds(15);
    private Duration slowTimeout = Duration.ofMinutes(2);
    private Duration connectTimeout = Duration.ofMinutes(3);
    private Duration softDeadline = Duration.ofSeconds(20);
    private Duration planTtl = Duration.ofMinutes(15);
    private boolean readOnly;

    private Builder() {}

    /** Takes those of the {@code TIA_*} variables that are set. */
    public Builder environment(Map<String, String> variables) {
      Map<String, Consumer<String>> setters =
          Map.of(
              "TIA_API_BASE", this::bridge,
              "TIA_API_TIMEOUT_MS", text -> timeout(millis(text)),
              "TIA_SLOW_TIMEOUT_MS", text -> slowTimeout(millis(text)),
              "TIA_CONNECT_TIMEOUT_MS", text -> connectTimeout(millis(text)),
              "TIA_SOFT_DEADLINE_MS", text -> softDeadline(millis(text)),
              "TIA_PLAN_TTL_MS", text -> planTtl(millis(text)),
              "TIA_MCP_MODE", this::mode);
      setters.forEach(
          (name, setter) -> {
            String text = variables.getOrDefault(name, "").strip();
            try {
              if (!text.isEmpty()) {
                setter.accept(text);
              }
            } catch (IllegalArgumentException e) {
              throw new IllegalArgumentException(name + " " + e.getMessage(), e);
            }
          });
      return this;
    }

    public Builder bridge(String url) {
      String rule =
          "must be an http or https URL such as http://engineering-pc:5000, without login, query or fragment";
      URI uri;
      try {
        // Windows computer names may hold an underscore, which Java takes in no host name.
        uri = new URI(url.matches("(?i)http://.*") ? url.replace('_', 'x') : url);
      } catch (URISyntaxException e) {
        throw new IllegalArgumentException(rule, e);
      }
      if (!url.matches("(?i)https?://[^@?#]+") || uri.getHost() == null || uri.getPort() > 65_535) {
        throw new IllegalArgumentException(rule);
      }
      bridge = url;
      return this;
    }

    public Builder timeout(Duration limit) {
      timeout = sensible(limit);
      return this;
    }

    public Builder slowTimeout(Duration limit) {
      slowTimeout = sensible(limit);
      return this;
    }

    public Builder connectTimeout(Duration limit) {
      connectTimeout = sensible(limit);
      return this;
    }

    /** Capped at {@link #MAX_SOFT_DEADLINE}. */
    public Builder softDeadline(Duration limit) {
      softDeadline = Collections.min(List.of(sensible(limit), MAX_SOFT_DEADLINE));
      return this;
    }

    public Builder planTtl(Duration lifetime) {
      planTtl = sensible(lifetime);
      return this;
    }

    public Builder readOnly(boolean on) {
      readOnly = on;
      return this;
    }

    /** Replaces a route, as in {@code route("tia_plcs", "GET /project/plcs")}. */
    public Builder route(String name, String methodAndPath) {
      Route.named(name).overriddenBy(methodAndPath);
      routes.put(name, methodAndPath);
      return this;
    }

    public TiaSettings build() {
      return new TiaSettings(this);
    }

    private void mode(String text) {
      if (!text.equals("read-only") && !text.equals("full")) {
        throw new IllegalArgumentException("must be read-only or full");
      }
      readOnly = text.equals("read-only");
    }

    private static Duration millis(String text) {
      if (!text.matches("[0-9]{1,12}")) {
        throw new IllegalArgumentException("must be a whole number of milliseconds, such as 15000");
      }
      return Duration.ofMillis(Long.parseLong(text));
    }

    private static Duration sensible(Duration limit) {
      if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(Duration.ofDays(1)) > 0) {
        throw new IllegalArgumentException("must be between 1 millisecond and 24 hours");
      }
      return limit;
    }
  }
}
