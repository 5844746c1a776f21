package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** A signal that is another, but for what a subclass overrides. */
public abstract class ForwardingSignal implements Signal {
  protected final Signal base;

  protected ForwardingSignal(Signal base) {
    this.base = base;
  }

  @Override
  public String id() {
    return base.id();
  }

  @Override
  public String source() {
    return base.source();
  }

  @Override
  public String name() {
    return base.name();
  }

  @Override
  public Meaning meaning() {
    return base.meaning();
  }

  @Override
  public Traits traits() {
    return base.traits();
  }

  @Override
  public Samples samples() {
    return base.samples();
  }

  @Override
  public Optional<String> unit() {
    return base.unit();
  }

  @Override
  public NodeAddress type() {
    return base.type();
  }

  @Override
  public Configuration configuration() {
    return base.configuration();
  }

  @Override
  public double deadband(TimeRange range) {
    return base.deadband(range);
  }

  @Override
  public Optional<String> label(Variant value) {
    return base.label(value);
  }

  @Override
  public Optional<String> label(DataValue sample) {
    return base.label(sample);
  }

  @Override
  public List<String> notes(TimeRange range) {
    return base.notes(range);
  }

  @Override
  public ValueCodec values() {
    return base.values();
  }

  @Override
  public boolean isAmount() {
    return base.isAmount();
  }
}
