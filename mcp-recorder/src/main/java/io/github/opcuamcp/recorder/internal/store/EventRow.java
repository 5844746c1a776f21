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
    String fields) {}
