package io.github.opcuamcp.recorder.internal.capture;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.subscription.Subscription;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.store.Cause;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One recording on its server. What it lacks is taken up by a further channel, so that the rest is
 * not interrupted.
 */
final class Job {
  private static final long LONGEST_PAUSE = 30 * Ticks.PER_SECOND;

  private final Supplier<Channel> channels;
  private final Function<Channel, Subscription> subscribe;
  private final Map<Channel, Subscription> open = new LinkedHashMap<>();
  private final List<CompletableFuture<Void>> closing = new ArrayList<>();
  private @Nullable Channel latest;
  private long retryAt;
  private long pause = Ticks.PER_SECOND;
  private boolean covered;

  Job(Supplier<Channel> channels, Function<Channel, Subscription> subscribe) {
    this.channels = channels;
    this.subscribe = subscribe;
  }

  void supervise(long now) {
    for (Channel channel : List.copyOf(open.keySet())) {
      if (channel.hasEnded()) {
        close(channel, Cause.RECORDING_ENDED);
        latest = null;
      } else if (channel.isEmpty()) {
        close(channel, Cause.RECORDING_ENDED);
      }
    }
    // A server that has just restarted often answers before it has all its nodes.
    if (outage().isPresent()) {
      retrySoon();
    }
    // The server's items are scarce, so the old ones go before new ones are asked for.
    closing.removeIf(CompletableFuture::isDone);
    if (!closing.isEmpty() || (latest != null && (!latest.hasLookedUp() || outage().isPresent()))) {
      return;
    }
    boolean wasCovered = covered;
    covered = latest != null && latest.isCovered();
    if (latest == null
        || (wasCovered && !covered)
        || (now >= retryAt && (!covered || latest.isIncomplete()))) {
      latest = channels.get();
      open.put(latest, subscribe.apply(latest));
      retryAt = now + pause;
      pause = Math.min(LONGEST_PAUSE, pause * 3 / 2);
    }
  }

  /** Has it look again for what it lacks. */
  void retrySoon() {
    retryAt = 0;
    pause = Ticks.PER_SECOND;
  }

  private void close(Channel channel, Cause cause) {
    channel.end(cause);
    closing.add(requireNonNull(open.remove(channel)).stop());
  }

  void end(Cause cause) {
    List.copyOf(open.keySet()).forEach(channel -> close(channel, cause));
  }

  boolean hasLookedUp() {
    return latest != null && latest.hasLookedUp();
  }

  Optional<ToolException> outage() {
    return open.keySet().stream().flatMap(channel -> channel.outage().stream()).findFirst();
  }

  List<String> problems() {
    return latest == null ? List.of() : latest.problems();
  }
}
