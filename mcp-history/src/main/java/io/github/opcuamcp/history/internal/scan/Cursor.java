package io.github.opcuamcp.history.internal.scan;

import io.github.opcuamcp.core.value.Statuses;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;

/** One HistoryRead and its pages. Closing it releases the continuation point that it holds. */
public final class Cursor<T> implements AutoCloseable {
  private final Source<T> source;
  private final HistoryReadDetails details;
  private ByteString point = ByteString.NULL_VALUE;
  private boolean samePoint;

  public Cursor(Source<T> source, HistoryReadDetails details) {
    this.source = source;
    this.details = details;
  }

  /** The first page, or the next one while {@link #hasMore}. */
  public List<T> next() {
    HistoryReadResult result = source.session().historyRead(details, source.node(), point);
    StatusCode status = result.getStatusCode();
    boolean empty = Statuses.name(status).equals("BadNoData");
    ByteString following = result.getContinuationPoint();
    if (status.isBad() && !empty) {
      // A server that fails may have kept the old point, or made a new one.
      point = following.isNullOrEmpty() ? point : following;
      throw source.failure(status);
    }
    samePoint = following.equals(point);
    point = following;
    ExtensionObject data = result.getHistoryData();
    if (data == null || data.isNull()) {
      return List.of();
    }
    return source
        .session()
        .values()
        .standardStructure(data, Object.class)
        .flatMap(source::entries)
        .orElseThrow(() -> source.failure(new StatusCode(StatusCodes.Bad_DecodingError)));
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
    source.session().releaseHistory(details, source.node(), point);
    point = ByteString.NULL_VALUE;
  }
}
