package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Configuration;
import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A signal with another meaning, and samples to match.
 *
 * @param conversion makes the converter for one pass over the samples
 */
public record View(Signal base, Meaning meaning, Supplier<UnaryOperator<DataValue>> conversion)
    implements Signal {
  @Override
  public NodeAddress address() {
    return base.address();
  }

  @Override
  public String name() {
    return base.name();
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
  public int valueRank() {
    return base.valueRank();
  }

  @Override
  public Configuration configuration() {
    return base.configuration();
  }

  @Override
  public Optional<String> label(Variant value) {
    return value.value() instanceof Boolean ? Optional.empty() : base.label(value);
  }

  @Override
  public ValueCodec values() {
    return base.values();
  }

  @Override
  public Samples samples() {
    Samples samples = base.samples();
    return new Samples() {
      @Override
      public Outcome scan(
          TimeRange range, long skip, int pageSize, Sink<DataValue> sink, Watch watch) {
        UnaryOperator<DataValue> convert = conversion.get();
        return samples.scan(
            range,
            skip,
            pageSize,
            (sample, time) -> sink.accept(convert.apply(sample), time),
            watch);
      }

      @Override
      public List<Gap> gaps(TimeRange range) {
        return samples.gaps(range);
      }

      @Override
      public List<DataValue> before(long time, Predicate<DataValue> wanted, int count) {
        return samples.before(time, wanted, count).stream().map(conversion.get()).toList();
      }

      @Override
      public List<DataValue> after(long time, long now, Predicate<DataValue> wanted) {
        return samples.after(time, now, wanted).stream().map(conversion.get()).toList();
      }

      @Override
      public String emptyNote(TimeRange range) {
        return samples.emptyNote(range);
      }
    };
  }
}
