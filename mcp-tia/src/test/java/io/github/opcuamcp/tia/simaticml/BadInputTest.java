package io.github.opcuamcp.tia.simaticml;

import static io.github.opcuamcp.tia.simaticml.Xml.access;
import static io.github.opcuamcp.tia.simaticml.Xml.code;
import static io.github.opcuamcp.tia.simaticml.Xml.mixed;
import static io.github.opcuamcp.tia.simaticml.Xml.net;
import static io.github.opcuamcp.tia.simaticml.Xml.parse;
import static io.github.opcuamcp.tia.simaticml.Xml.rung;
import static io.github.opcuamcp.tia.simaticml.Xml.scl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.opcuamcp.core.tool.ToolException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
  static Stream<Arguments> refusals() {
    String rung = code(rung("a", "b"));
    return Stream.of(
        Arguments.of("is empty", " \n"),
        Arguments.of(
            "has a DTD",
            "<!DOCTYPE Document [<!ENTITY a 'b'>]>" + rung.substring(rung.indexOf("<Document>"))),
        Arguments.of("has a DTD", "<!-- <Document> --><!DOCTYPE Document [\1"),
        Arguments.of("has a DTD", "<?a <Document?><!DOCTYPE Document ["),
        Arguments.of("not well-formed", "<!-- only a comment -->"),
        Arguments.of("its root is <UANodeSet>", "<UANodeSet/>"),
        Arguments.of("holds no block", "<Document><Page/></Document>"),
        Arguments.of("not well-formed XML (line 1", "FUNCTION_BLOCK \"A\""),
        Arguments.of("not well-formed XML (line 2", rung.substring(0, 500)),
        Arguments.of("not well-formed", rung + rung),
        Arguments.of(
            "dangling UId: NameCon points at 7",
            rung.replace("<NameCon UId='2'", "<NameCon UId='7'")),
        Arguments.of(
            "dangling UId: IdentCon points at 1, which is no operand",
            rung.replaceFirst("<IdentCon UId='\\d+'", "<IdentCon UId='1'")),
        Arguments.of("dangling UId", code(rung("a", "b"), net("", "rail 1:in"))),
        Arguments.of(
            "points at $L, which", rung.replace("<NameCon UId='2'", "<NameCon UId='&#xA;'")),
        Arguments.of("without a UId", rung.replace("<Powerrail/>", "<NameCon Name='out'/>")),
        Arguments.of("defines UId 1 twice", rung.replace("'Coil' UId='2'", "'Coil' UId='1'")),
        Arguments.of("Num is no count", code(scl("<Blank Num='-1'/>"))),
        Arguments.of("blanks and line breaks", code(scl("<NewLine Num='9999999'/>"))),
        Arguments.of("nests deeper than 200", "<Document>" + "<a>".repeat(100_000)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void isRefusedWithItsCauseAndANextStep(String cause, String xml) {
    ToolException refusal = catchThrowableOfType(ToolException.class, () -> parse(xml));
    assertThat(refusal).hasMessageStartingWith("xml ").hasMessageContaining(cause);
    assertThat(refusal.hint()).isPresent();
  }

  @Test
  void bytesThatAreNoTextOrTooManyAreRefused() {
    assertThatThrownBy(
            () ->
                SimaticMl.parse(
                    code(rung("Größe", "b")).getBytes(StandardCharsets.ISO_8859_1), "f"))
        .hasMessage("f is neither UTF-8 nor UTF-16 text.");
    assertThatThrownBy(() -> SimaticMl.parse(new byte[SimaticMl.MAX_SIZE + 1], "f"))
        .hasMessage("f is larger than 32 MiB.");
  }

  @Test
  void aWireEndAmongThePartsIsMarked() {
    assertThat(
            parse(code(rung("a", "b").replace("</Parts>", "<NameCon UId='1' Name='in'/></Parts>")))
                .text())
        .contains("\"b\" := \"a\";", "<<unrendered: <NameCon");
  }

  @Test
  void anOperandThatClaimsToBeInformativeIsStillShown() {
    assertThat(
            parse(code(rung("a", "b").replace("<Symbol>", "<Symbol Informative='true'>"))).text())
        .contains("\"b\" := \"a\";");
  }

  @Test
  void aMergeConflictIsNamed() {
    assertThat(
            catchThrowableOfType(ToolException.class, () -> parse(code("\n<<<<<<< HEAD\n")))
                .hint()
                .orElseThrow())
        .contains("merge conflict");
  }

  @Test
  void theDeepestDocumentThatIsReadCanBeShownAndCompared() {
    String deep =
        code(
            scl("<Access><Expression>".repeat(95)
                    + access("#a")
                    + "</Expression></Access>".repeat(95))
                .replace("<Symbol><Component Name='a'/></Symbol>", "<Label Name='a'/>"));
    assertThat(DiffTest.changes(parse(deep), parse(deep.replace("'a'", "'b'"))))
        .containsExactly("LOGIC network 1: line 1 was a, now b");
  }

  @Test
  void randomDamageIsReadOrClearlyRefused() {
    int rounds = Integer.getInteger("fuzz.rounds", 400);
    assertThat(Mutations.assertDamageIsReadOrRefused(mixed(), rounds))
        .isBetween(rounds / 10, rounds * 9 / 10);
  }
}
