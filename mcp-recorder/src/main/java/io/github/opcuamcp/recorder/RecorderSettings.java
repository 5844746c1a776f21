package io.github.opcuamcp.recorder;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.plan.Target;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What {@link RecorderPack} records, and where. Servers are named as in core's settings. */
public final class RecorderSettings {
  private final Plan plan;

  private RecorderSettings(Plan plan) {
    this.plan = plan;
  }

  /** For SQLite in a folder on a local disk, which is made when it is first written to. */
  public static Builder inFolder(Path folder) {
    return new Builder(new Location.Folder(folder.toAbsolutePath()));
  }

  /** For a {@code jdbc:postgresql:} URL. The password is fetched for each connection. */
  public static Builder inPostgres(String url, String username, Supplier<String> password) {
    return new Builder(new Location.Url(url, Optional.of(username), Optional.of(password)));
  }

  Plan plan() {
    return plan;
  }

  /** Each method throws {@link IllegalArgumentException} for a value that cannot work. */
  public static final class Builder {
    private final Location location;
    private final Map<String, List<Target>> targets = new HashMap<>();
    private final Map<String, Integer> itemLimits = new HashMap<>();
    private Limits limits = Limits.DEFAULT;

    private Builder(Location location) {
      this.location = location;
    }

    /** 30 days by default. It never shortens what the store already has. */
    public Builder keep(Duration keep) {
      limits = new Limits(keep, limits.maxBytes());
      return this;
    }

    /** 10 GB by default. It never lowers what the store already has. */
    public Builder maxBytes(long bytes) {
      limits = new Limits(limits.keep(), bytes);
      return this;
    }

    /** The most items for all of a server's recordings together; 250 by default. */
    public Builder maxItems(String server, int items) {
      if (items < 0) {
        throw new IllegalArgumentException("maxItems must be 0 or more");
      }
      itemLimits.put(Plan.key(server), items);
      return this;
    }

    /** Records a variable. A deadband of 0 keeps every change. */
    public Builder variable(String server, NodeAddress node, Duration sampling, double deadband) {
      return add(server, new Target(Target.Kind.VARIABLE, node, "*", sampling, deadband));
    }

    /**
     * Records the variables below a node whose name or dotted path fits {@code match}, a pattern
     * with * and ?.
     */
    public Builder below(
        String server, NodeAddress node, String match, Duration sampling, double deadband) {
      return add(server, new Target(Target.Kind.BELOW, node, match, sampling, deadband));
    }

    public Builder events(String server, NodeAddress notifier) {
      return add(server, Target.of(Target.Kind.EVENTS, notifier, Duration.ZERO));
    }

    private Builder add(String server, Target target) {
      targets.merge(
          Plan.key(server),
          List.of(target),
          (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
      return this;
    }

    public RecorderSettings build() {
      return new RecorderSettings(
          new Plan(location, limits, Map.copyOf(targets), Map.copyOf(itemLimits)));
    }
  }
}
