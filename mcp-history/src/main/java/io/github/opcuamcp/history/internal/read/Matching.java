package io.github.opcuamcp.history.internal.read;

import io.github.opcuamcp.core.signal.Events;
import io.github.opcuamcp.core.signal.Gap;
import io.github.opcuamcp.core.signal.Outcome;
import io.github.opcuamcp.core.signal.Position;
import io.github.opcuamcp.core.signal.Records;
import io.github.opcuamcp.core.signal.Sink;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.signal.Watch;
import io.github.opcuamcp.history.internal.timeline.EventMatch;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** The events that match, as if there were no others: a skip counts only these. */
record Matching(Events events, EventMatch match) implements Records<List<Variant>> {
  @Override
  public Outcome scan(
      TimeRange range, long skip, int pageSize, Sink<List<Variant>> sink, Watch watch) {
    var filter =
        new Sink<List<Variant>>() {
          private long toSkip = skip;
          private @Nullable Position reached;

          @Override
          public void accept(List<Variant> event, long time) {
            if (isWanted(event, time)) {
              sink.accept(event, time);
            }
          }

          @Override
          public boolean acceptLate(List<Variant> event, long time) {
            return !isWanted(event, time) || sink.acceptLate(event, time);
          }

          private boolean isWanted(List<Variant> event, long time) {
            boolean wanted = match.test(event) && !(time == range.start() && toSkip-- > 0);
            if (wanted) {
              long before =
                  reached != null && reached.time() == time
                      ? reached.skip()
                      : time == range.start() ? skip : 0;
              reached = new Position(time, before + 1);
            }
            return wanted;
          }

          @Override
          public boolean isSatisfied(boolean ordered) {
            return sink.isSatisfied(ordered);
          }
        };
    Outcome outcome = events.scan(range, 0, STREAMING, filter, watch);
    Position last = filter.reached;
    long time = outcome.reached().time();
    return new Outcome(
        outcome.end(),
        last != null && last.time() == time
            ? last
            : new Position(time, time == range.start() ? skip : 0),
        last != null,
        outcome.ordered(),
        outcome.dropped(),
        outcome.more());
  }

  @Override
  public List<Gap> gaps(TimeRange range) {
    return events.gaps(range);
  }
}
