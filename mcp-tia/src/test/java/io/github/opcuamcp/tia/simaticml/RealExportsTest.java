package io.github.opcuamcp.tia.simaticml;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Exports from public repositories, TIA Portal V15.1 to V21. The verdicts are model-labelled. */
@Tag("interop")
class RealExportsTest {
  static List<String> files() throws IOException {
    try (Stream<Path> files = Files.list(Lab.data("simaticml"))) {
      List<String> names =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.endsWith(".xml"))
              .sorted()
              .toList();
      assertThat(names).hasSize(20);
      return names;
    }
  }

  private static String xml(String file) throws IOException {
    return Files.readString(Lab.data("simaticml/" + file));
  }

  private static List<String> changes(String left, String right) throws IOException {
    return DiffTest.changes(Xml.parse(xml(left + ".xml")), Xml.parse(xml(right + ".xml")));
  }

  private static List<String> changes(String pair) throws IOException {
    return changes(pair + ".a", pair + ".b");
  }

  @Test
  void theTwoEqualPairs() throws IOException {
    assertThat(changes("v17-fc-lad-mode.b", "derived-v17-fc-lad-mode.renumbered-crlf")).isEmpty();
    assertThat(changes("v15.1-fb-fbd")).isEmpty();
  }

  @Test
  void theSixDifferentPairsWithEachDifferenceLocated() throws IOException {
    String pin =
        "LOGIC network 1: pin %sLine of \"LOG_AutoControle\" \"LOG_AutoControle_DB\" was \"MAN_LineModeData\".%s, now \"MAN_LineModeData\".%s";
    assertThat(changes("v17-fc-lad-mode.b", "derived-v17-fc-lad-mode.rewired"))
        .containsExactly(
            pin.formatted("Start", "Start", "Stop"), pin.formatted("Stop", "Stop", "Start"));
    assertThat(changes("v17-fc-lad-mode"))
        .containsExactly("PROPERTY property Number was 8, now 13");
    assertThat(changes("v17-fc-lad-calls"))
        .containsExactly(
            "COMMENT network 3: title added: Call: Statistic",
            "LOGIC network 3 added: \"LOG_Statistic\"();");
    assertThat(changes("v16-fb-lad-counter"))
        .singleElement()
        .asString()
        .startsWith("LOGIC network 1 removed:")
        .contains("TON #SW_GATE_timer");
    assertThat(changes("v17-udt-conveyor"))
        .isEqualTo(
            IntStream.rangeClosed(1, 4)
                .mapToObj(i -> "INTERFACE member C" + i + ": name was T" + i + ", now C" + i)
                .toList());
    assertThat(changes("v17-tagtable-input"))
        .containsExactly(
            "INTERFACE tag I_W added: I_W AT %I2.0 : Bool;",
            "INTERFACE tag I_C2: address was %I2.0, now %I2.1",
            "INTERFACE tag I_C3: address was %I2.1, now %I2.2",
            "INTERFACE tag I_C4: address was %I2.2, now %I2.3",
            "INTERFACE tag I_C5 removed: I_C5 AT %I2.3 : Bool;");
  }

  @ParameterizedTest
  @MethodSource("files")
  void rendersWhollyInAFifthOfItsSize(String file) throws IOException {
    String xml = xml(file);
    SimaticMl export = Xml.parse(xml);
    assertThat(export.text()).doesNotContain(Vocabulary.MARK, "UNCONNECTED", "BRANCH ORDER");
    assertThat(Json.byteLength(export.text())).isLessThanOrEqualTo(Json.byteLength(xml) / 5);
    assertThat(Xml.parse(export.canonicalXml()).canonicalXml()).isEqualTo(export.canonicalXml());
  }

  @Test
  void filesRenderAlikeOnlyIfTheyAreEqual() throws IOException {
    Map<String, Set<String>> hashesByText = new HashMap<>();
    for (String file : files()) {
      SimaticMl export = Xml.parse(xml(file));
      hashesByText
          .computeIfAbsent(export.text(), text -> new HashSet<>())
          .add(export.normalizedSha256());
    }
    assertThat(hashesByText.values()).hasSize(18).allMatch(hashes -> hashes.size() == 1);
  }

  @ParameterizedTest
  @MethodSource("files")
  void seededPropertiesHold(String file) throws IOException {
    String xml = xml(file);
    Mutations.assertCosmeticEditsAreEqual(xml, 3);
    assertThat(Mutations.assertRealEditsDiffer(xml, 32)).isPositive();
    int rounds = Integer.getInteger("fuzz.rounds", 400) / 20;
    assertThat(Mutations.assertDamageIsReadOrRefused(xml, rounds)).isPositive();
  }
}
