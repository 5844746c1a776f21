package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.tool.SnakeCase;
import java.time.Duration;
import java.util.Optional;

/**
 * What a source knows of the time between a signal's samples. The history tools work out the rest.
 *
 * @param period of a signal that is logged {@link Logging#BY_THE_CLOCK}
 */
public record Traits(Optional<Between> between, Logging logging, Optional<Duration> period) {
  /** Nothing is declared. */
  public static final Traits UNKNOWN =
      new Traits(Optional.empty(), Logging.UNKNOWN, Optional.empty());

  /** Every change is kept, and every time without a value is among the gaps. */
  public static final Traits WATCHED =
      new Traits(Optional.of(Between.HELD), Logging.ON_CHANGE, Optional.empty());

  /** What a measurement does from one sample to the next. */
  @SnakeCase
  public enum Between {
    HELD,
    SLOPED
  }

  /** What silence means. */
  public enum Logging {
    /** The value has stayed. */
    ON_CHANGE,
    /** After many periods, the logger was away. */
    BY_THE_CLOCK,
    /** The samples have to show which. */
    UNKNOWN
  }

  public Traits {
    if (period.isPresent() != (logging == Logging.BY_THE_CLOCK)) {
      throw new IllegalArgumentException("A period goes with BY_THE_CLOCK, and only with that");
    }
  }

  public Traits with(Between rule) {
    return new Traits(Optional.of(rule), logging, period);
  }

  public Traits loggedEvery(Duration time) {
    return new Traits(between, Logging.BY_THE_CLOCK, Optional.of(time));
  }
}
