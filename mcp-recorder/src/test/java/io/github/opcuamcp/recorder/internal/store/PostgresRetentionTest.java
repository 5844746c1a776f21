package io.github.opcuamcp.recorder.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.recorder.TestDatabase;
import io.github.opcuamcp.recorder.internal.plan.Location;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("interop")
class PostgresRetentionTest extends RetentionTest {
  @Test
  void aHostsWrongClockDeletesNothing() {
    assertThat(leftByAWrongClock()).isEqualTo(2);
  }

  @Override
  Location location() {
    return new Location.Url(TestDatabase.create().url(), Optional.empty(), Optional.empty());
  }
}
