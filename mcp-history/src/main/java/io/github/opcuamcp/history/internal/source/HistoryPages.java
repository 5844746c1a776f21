package io.github.opcuamcp.history.internal.source;

import io.github.opcuamcp.core.internal.call.turn.Turns;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One HistoryRead and its pages. Closing it releases the continuation point that it holds. */
public final class HistoryPages<T> implements AutoCloseable {
  /** A smaller page is used up too soon for a second thread to gain anything. */
  private static final int READ_AHEAD_BYTES = 16_000;

  /** The ways in which servers say "no samples here". BadDataUnavailable and BadDataLost do not. */
  private static final Set<String> EMPTY =
      Set.of(
          "BadNoData",
          "BadNoDataAvailable",
          "BadNoEntryExists",
          "BadNoValue",
          "BadNotFound",
          "BadNothingToDo",
          "BadBoundNotFound");

  /** The cursors of one session, which share the server's continuation points. */
  private record Crowd(Turns turns) {}

  private final PagedHistory<T> source;
  private Turns.@Nullable Turn turn;
  private final HistoryReadDetails details;
  private ByteString point = ByteString.NULL_VALUE;
  private boolean samePoint;
  private @Nullable ReadAhead ahead;

  public HistoryPages(PagedHistory<T> source, HistoryReadDetails details) {
    this.source = source;
    this.details = details;
  }

  /** For a caller that means to use every page. */
  HistoryPages<T> readingAhead(boolean value) {
    ahead = value ? new ReadAhead() : null;
    return this;
  }

  /** The first page, or the next one while {@link #hasMore}. */
  public List<T> next() {
    HistoryReadResult result =
        turn == null ? first() : ahead != null && ahead.isPending() ? ahead.join() : request(point);
    StatusCode status = result.getStatusCode();
    ByteString following = result.getContinuationPoint();
    samePoint = following.equals(point);
    hold(result);
    if (isFailure(status)) {
      throw source.failure(status);
    }
    ExtensionObject data = result.getHistoryData();
    if (data == null || data.isNull()) {
      return List.of();
    }
    if (ahead != null
        && hasMore()
        && data.getBody() instanceof ByteString body
        && body.length() >= READ_AHEAD_BYTES) {
      ahead.start(() -> request(following));
    }
    return source
        .entries(data)
        .orElseThrow(() -> source.failure(new StatusCode(StatusCodes.Bad_DecodingError)));
  }

  /** If the server has no continuation point left, this waits for our other reads to end. */
  private HistoryReadResult first() {
    UaSession session = source.session();
    ToolCall call = session.call();
    turn = takeTurn(session);
    return turn.run(
        call,
        HistoryPages::isCrowded,
        () -> {
          HistoryReadResult result = request(point);
          if (isFailure(result.getStatusCode())
              && isCrowded(source.failure(result.getStatusCode()))) {
            throw source.failure(result.getStatusCode());
          }
          return result;
        });
  }

  /** A share of the server's continuation points. */
  static Turns.Turn takeTurn(UaSession session) {
    return session.cached(Crowd.class, () -> new Crowd(new Turns())).turns().take(session.call());
  }

  static boolean isCrowded(ToolException failure) {
    return Statuses.isOverload(failure)
        || failure.statusCode().equals(Optional.of("BadNoContinuationPoints"));
  }

  static boolean isFailure(StatusCode status) {
    return status.isBad() && !EMPTY.contains(Statuses.name(status));
  }

  /** A server that fails may have kept the old point, or made a new one. */
  private void hold(HistoryReadResult result) {
    if (!isFailure(result.getStatusCode()) || !result.getContinuationPoint().isNullOrEmpty()) {
      point = result.getContinuationPoint();
    }
  }

  private HistoryReadResult request(ByteString from) {
    try {
      return source.session().historyRead(details, source.node(), from);
    } catch (ToolException e) {
      if (e.is(ErrorKind.SERVICE) && EMPTY.contains(e.statusCode().orElse(""))) {
        return new HistoryReadResult(StatusCode.GOOD, ByteString.NULL_VALUE, null);
      }
      throw e;
    }
  }

  public boolean hasMore() {
    return !point.isNullOrEmpty();
  }

  /** True if the last page came with the point that asked for it. Some servers use only one. */
  boolean gaveSamePoint() {
    return samePoint;
  }

  @Override
  public void close() {
    try (ReadAhead asked = ahead) {
      if (asked != null && asked.isPending()) {
        hold(asked.join());
      }
    } catch (ToolException e) {
      LoggerFactory.getLogger(HistoryPages.class).debug("A page that nobody needs did not come", e);
    }
    try (Turns.Turn unused = turn) {
      source.session().releaseHistory(details, source.node(), point);
    }
    point = ByteString.NULL_VALUE;
  }
}
