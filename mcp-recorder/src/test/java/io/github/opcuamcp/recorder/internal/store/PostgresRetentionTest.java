package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.recorder.TestDatabase;
import io.github.opcuamcp.recorder.internal.plan.Location;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("interop")
class PostgresRetentionTest extends RetentionTest {
  @Override
  Location location() {
    return new Location.Url(TestDatabase.create().url(), Optional.empty(), Optional.empty());
  }
}
