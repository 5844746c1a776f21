package io.github.opcuamcp.http.internal.traffic;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.http.internal.login.Refusal;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VisitsTest {
  private final Visits visits = new Visits(Limits.DEFAULT, caller -> {});

  private Visits.Ticket enter(String user) throws Refusal {
    return visits.enter(new Caller(user, Map.of()));
  }

  @Test
  void oneUsersLargeRequestsShareOneLimit() throws Refusal {
    Visits.Ticket second = enter("anna");
    try (Visits.Ticket first = enter("anna")) {
      first.reserve(Limits.DEFAULT.maxRequestBytes());
      assertThatThrownBy(() -> second.reserve(1)).hasMessageContaining("Too many large requests");
      enter("bert").reserve(1);
    }
    second.reserve(1);
  }

  @Test
  void allUsersTogetherHaveALimit() throws Refusal {
    for (int i = 1; i < Limits.MAX_REQUESTS; i++) {
      enter("user" + i);
    }
    try (Visits.Ticket unused = enter("last")) {
      assertThatThrownBy(() -> enter("anna")).hasMessageContaining("at its limit");
    }
    enter("anna").close();
  }
}
