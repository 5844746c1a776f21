package io.github.opcuamcp.tia.simaticml;

import static io.github.opcuamcp.tia.simaticml.Xml.block;
import static io.github.opcuamcp.tia.simaticml.Xml.call;
import static io.github.opcuamcp.tia.simaticml.Xml.code;
import static io.github.opcuamcp.tia.simaticml.Xml.document;
import static io.github.opcuamcp.tia.simaticml.Xml.graph;
import static io.github.opcuamcp.tia.simaticml.Xml.member;
import static io.github.opcuamcp.tia.simaticml.Xml.mixed;
import static io.github.opcuamcp.tia.simaticml.Xml.network;
import static io.github.opcuamcp.tia.simaticml.Xml.parse;
import static io.github.opcuamcp.tia.simaticml.Xml.rung;
import static io.github.opcuamcp.tia.simaticml.Xml.scl;
import static io.github.opcuamcp.tia.simaticml.Xml.section;
import static io.github.opcuamcp.tia.simaticml.Xml.tagTable;
import static io.github.opcuamcp.tia.simaticml.Xml.tokens;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffTest {
  static List<String> changes(SimaticMl left, SimaticMl right) {
    return left.diff(right).changes().stream()
        .map(change -> change.kind() + " " + change.describe())
        .toList();
  }

  private static List<String> changes(String left, String right) {
    return changes(parse(left), parse(right));
  }

  @Test
  void aRewiredPinIsNamed() {
    assertThat(changes(code(call("Line", "Start 1:Start")), code(call("Line", "Stop 1:Start"))))
        .containsExactly(
            "LOGIC network 1: pin Start of \"Line\" \"Line_DB\" was \"Start\", now \"Stop\"");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 600})
  void oneInsertedNetworkIsOneChangeEvenBetweenEdits(int size) {
    List<String> left =
        IntStream.range(0, size)
            .mapToObj(i -> i % 3 == 2 ? "" : rung("#in" + i, "#out" + i))
            .toList();
    List<String> right = new ArrayList<>(left);
    right.set(0, rung("#in0", "#other"));
    right.add(0, rung("#new", "#lamp"));
    right.add(rung("#last", "#end"));
    assertThat(changes(code(left.toArray(String[]::new)), code(right.toArray(String[]::new))))
        .containsExactly(
            "LOGIC network 1 added: #lamp := #new;",
            "LOGIC network 2 was #out0 := #in0;, now #other := #in0;",
            "LOGIC network " + (size + 2) + " added: #end := #last;");
  }

  @Test
  void aMovedNetworkIsOneChange() {
    assertThat(
            changes(
                code(rung("a", "b"), rung("c", "d"), rung("e", "f")),
                code(rung("e", "f"), rung("a", "b"), rung("c", "d"))))
        .containsExactly("LOGIC network 1: position was network 3, now network 1");
  }

  @Test
  void aMovedAndEditedNetworkIsOneChange() {
    assertThat(
            changes(
                code(rung("a", "b"), rung("c", "d"), call("Line", "Go 1:Start", "Now 1:State")),
                code(call("Line", "Halt 1:Start", "Now 1:State"), rung("a", "b"), rung("c", "d"))))
        .containsExactly(
            "LOGIC network 1 (moved from network 3): pin Start of \"Line\" \"Line_DB\" was \"Go\", now \"Halt\"");
  }

  @Test
  void aNewTitleDoesNotHideAMove() {
    String others = network(rung("a", "b"), "") + network(rung("c", "d"), "");
    String call = call("Line", "Go 1:Start");
    assertThat(
            changes(
                document("Blocks.FC", "F", "", others + network(call, "old")),
                document("Blocks.FC", "F", "", network(call, "new") + others)))
        .containsExactly(
            "LOGIC network 1: position was network 3, now network 1",
            "COMMENT network 1 (moved from network 3): title was old, now new");
  }

  @Test
  void commentsAndLayoutAreNotLogic() {
    SimaticMl before = parse(code(scl(tokens("#a := #b AND #c ; //old"))));
    assertThat(before.diff(parse(code(scl(tokens("//top ~ #a := #b ~ AND #c ; //new"))))).changes())
        .isNotEmpty()
        .allMatch(change -> change.kind() == Difference.Kind.COMMENT);
    assertThat(changes(before, parse(code(scl(tokens("//top ~ #a := #b OR #c ; //old"))))))
        .containsExactly(
            "COMMENT network 1: line 1 added: //top",
            "LOGIC network 1: line 2 was #a := #b AND #c ; //old, now #a := #b OR #c ; //old");
  }

  @Test
  void aNewTitleDoesNotHideAChangeThatTheTextOmits() {
    String call = call("Line", "Start 1:Start");
    assertThat(
            changes(
                document("Blocks.FC", "F", "", network(call, "a")),
                document("Blocks.FC", "F", "", network(call.replace("'Bool'", "'Word'"), "b"))))
        .satisfiesExactly(
            title -> assertThat(title).isEqualTo("COMMENT network 1: title was a, now b"),
            type ->
                assertThat(type).startsWith("LOGIC network 1").contains("Parameter Start", "Word"));
  }

  @Test
  void tokensThatAreSplitDifferentlyAreShownAsXml() {
    assertThat(
            changes(
                code(scl("<Token Text='ab'/>")), code(scl("<Token Text='a'/><Token Text='b'/>"))))
        .singleElement()
        .asString()
        .contains("was <Token Text=\"ab\"/>, now <Token Text=\"a\"/>");
  }

  @Test
  void membersAreComparedFactByFact() {
    String left =
        block(
            "B",
            section(
                "Static",
                member("a", "Int", "<StartValue>1</StartValue>"),
                member("old", "Bool", ""),
                member("z", "Int", "")),
            "");
    String right =
        block(
            "B",
            section(
                "Static",
                member("a", "Int", "<StartValue>2</StartValue>"),
                member("fresh", "Bool", ""),
                member(
                    "z",
                    "Int' Remanence='Retain",
                    "<Comment><MultiLanguageText Lang='en-US'>hi</MultiLanguageText></Comment>")),
            "");
    assertThat(changes(left, right))
        .containsExactly(
            "INTERFACE member Static.a: start value was 1, now 2",
            "INTERFACE member Static.fresh: name was old, now fresh",
            "INTERFACE member Static.z: Remanence was NonRetain, now Retain",
            "COMMENT member Static.z: comment added: hi");
  }

  @Test
  void aGraphChangeNamesItsTransition() {
    assertThat(changes(code(graph("Full")), code(graph("Empty"))))
        .containsExactly(
            "LOGIC network 1: Transition 1 \"T\" was TRANSITION := \"Full\";, now TRANSITION := \"Empty\";");
  }

  @Test
  void anotherVersionOrExportOptionIsDifferentAndSaysWhy() {
    Comparison comparison =
        parse(mixed())
            .diff(
                parse(
                    mixed()
                        .replace("V18", "V21")
                        .replace(">None<", ">WithDefaults<")
                        .replace("<FlgNet>", "<FlgNet xmlns='urn:v5'>")));
    assertThat(comparison.changes())
        .containsExactly(
            new Difference("TIA Portal version", Difference.Kind.FORMAT, "V18", "V21"));
    assertThat(comparison.notes()).hasSize(2);
  }

  @Test
  void onlySettingsIgnoreTheCaseOfTrue() {
    assertThat(
            changes(
                document(
                    "Blocks.FC",
                    "F",
                    "<AutoNumber>True</AutoNumber><CompileDate ReadOnly='true'>2020</CompileDate>",
                    ""),
                document("Blocks.FC", "F", "<AutoNumber>true</AutoNumber>", "")))
        .isEmpty();
    assertThat(changes(tagTable("TRUE", "%M0.0"), tagTable("true", "%M0.0")))
        .containsExactly("INTERFACE tag true: name was TRUE, now true");
  }

  @Test
  void leafTextIsNeverTrimmed() {
    assertThat(
            changes(
                document("Blocks.FC", "F", "", network("", " ")),
                document("Blocks.FC", "F", "", network("", ""))))
        .hasSize(1);
  }

  @Test
  void theFirstDifferingLineIsOneOfTheCanonicalForm() {
    SimaticMl left = parse(code(rung("a", "b")));
    SimaticMl.DifferingLine line =
        left.firstDifferingLine(parse(code(rung("x", "b")))).orElseThrow();
    assertThat(line.right()).isEqualTo("<Component Name=\"x\"/>");
    assertThat(left.canonicalXml().lines().skip(line.line() - 1).findFirst()).contains(line.left());
    assertThat(left.firstDifferingLine(left)).isEmpty();
  }

  @Test
  void cosmeticEditsNeverChangeTheVerdict() {
    Mutations.assertCosmeticEditsAreEqual(mixed(), 30);
  }

  @Test
  void anyOneRealEditDoes() {
    assertThat(Mutations.assertRealEditsDiffer(mixed(), 200)).isGreaterThan(100);
  }
}
