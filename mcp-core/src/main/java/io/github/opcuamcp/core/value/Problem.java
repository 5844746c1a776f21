package io.github.opcuamcp.core.value;

/**
 * One way in which JSON does not fit its type.
 *
 * @param path such as {@code $.Outline[1].X}
 * @param message reads on from the path: "must be ..."
 */
public record Problem(String path, String message) {}
