package io.github.opcuamcp.history.internal.timeline;

import io.github.opcuamcp.core.signal.Sink;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** A sink that can take a Good floating-point sample without the five objects of a DataValue. */
public interface RealSink extends Sink<DataValue> {
  /** Tells how many more samples are about to come. */
  void expect(int count);

  /** Takes the value of a Float, if {@code single}, or else of a Double. */
  void acceptReal(double value, boolean single, long time);
}
