package io.github.opcuamcp.core.signal;

/** Takes the entries of a scan. */
@FunctionalInterface
public interface Sink<T> {
  /** Takes the next entry in time order. */
  void accept(T entry, long time);

  /**
   * Takes an entry that the server sent after later ones.
   *
   * @return false if the sink cannot use it, which makes the answer incomplete
   */
  default boolean acceptLate(T entry, long time) {
    return false;
  }

  /**
   * Asked after each page.
   *
   * @param ordered false once the server has sent entries out of time order
   */
  default boolean isSatisfied(boolean ordered) {
    return false;
  }
}
