package io.github.opcuamcp.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.HostProcess.Exit;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The offline TIA commands, through the packaged jar. */
class SimaticMlIT {
  private static final String EXPORT =
      """
      <?xml version="1.0" encoding="utf-8"?>
      <Document>
        <Engineering version="V19" />
        <SW.Blocks.GlobalDB ID="0">
          <AttributeList>
            <Interface><Sections><Section Name="Static">
              <Member Name="Größe" Datatype="Int"><StartValue>80</StartValue></Member>
            </Section></Sections></Interface>
            <Name>Oven</Name>
          </AttributeList>
        </SW.Blocks.GlobalDB>
      </Document>
      """;

  @TempDir Path folder;

  private String file(String name, String content, Charset charset) throws IOException {
    return Files.writeString(folder.resolve(name), content, charset).toString();
  }

  @Test
  void showPrintsTheText() throws IOException {
    assertThat(HostProcess.run("simaticml", "show", file("my block.xml", EXPORT, UTF_8)))
        .isEqualTo(
            new Exit(
                0, "// TIA Portal V19\nGlobalDB \"Oven\"\nVAR\n  Größe : Int := 80;\nEND_VAR", ""));
  }

  @Test
  void diffExitsWithZeroOneOrTwo() throws IOException {
    String left = file("a.xml", EXPORT, UTF_8);
    assertThat(
            HostProcess.run(
                "simaticml",
                "diff",
                left,
                file("windows.xml", EXPORT.replace("\n", "\r\n"), StandardCharsets.UTF_16)))
        .isEqualTo(new Exit(0, "equal", ""));
    assertThat(
            HostProcess.run(
                "simaticml", "diff", left, file("b.xml", EXPORT.replace("80", "95"), UTF_8)))
        .isEqualTo(
            new Exit(
                1, "different\n[interface] member Static.Größe: start value was 80, now 95", ""));
    Exit other = HostProcess.run("simaticml", "diff", left, file("pom.xml", "<project/>", UTF_8));
    assertThat(other.code()).isEqualTo(2);
    assertThat(other.err()).contains("pom.xml is not SimaticML").doesNotContain("Exception");
    assertThat(
            HostProcess.run("simaticml", "diff", left, folder.resolve("missing.xml").toString())
                .code())
        .isEqualTo(2);
  }
}
