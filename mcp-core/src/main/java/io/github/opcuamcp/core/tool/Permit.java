package io.github.opcuamcp.core.tool;

/** Leave to make one change. Its audit record is already stored. */
public interface Permit {
  /**
   * Declares that the outcome comes after the reply, as with a job. The returned handle must then
   * be completed. Without this, the outcome is what {@code apply} returns or throws.
   */
  Outcome deferOutcome();

  /** Records how a change ended. Only the first report counts; any thread may make it. */
  interface Outcome {
    void succeeded();

    void failed(ToolException failure);
  }
}
