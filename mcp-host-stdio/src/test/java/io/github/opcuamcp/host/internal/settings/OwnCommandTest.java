package io.github.opcuamcp.host.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OwnCommandTest {
  @Test
  void aWindowsLineNeverStartsWithAQuote() {
    assertThat(
            OwnCommand.windowsLine(
                List.of("C:\\Program Files\\a.cmd", "approve", "--state-dir", "C:\\Jörg M")))
        .isEqualTo("C:\"\\Program Files\\a.cmd\" approve --state-dir \"C:\\Jörg M\"");
    assertThat(OwnCommand.windowsLine(List.of("\\\\files\\our tools\\a.cmd")))
        .isEqualTo("\\\\files\"\\our tools\\a.cmd\"");
    assertThat(OwnCommand.windowsLine(List.of("C:\\a.cmd", "x"))).isEqualTo("C:\\a.cmd x");
  }
}
