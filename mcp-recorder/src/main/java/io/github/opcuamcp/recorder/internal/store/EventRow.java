package io.github.opcuamcp.recorder.internal.store;

/**
 * A stored event.
 *
 * @param id the same for an event that is sent again
 * @param fields a JSON array of the exact fields; the other columns repeat some for the view
 */
public record EventRow(
    long time,
    long id,
    long sourceTime,
    long received,
    String source,
    String message,
    int severity,
    String fields) {
  public EventRow shifted(long ticks) {
    return new EventRow(
        time + ticks, id, sourceTime, received + ticks, source, message, severity, fields);
  }
}
