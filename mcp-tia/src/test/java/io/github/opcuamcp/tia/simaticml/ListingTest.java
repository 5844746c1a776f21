package io.github.opcuamcp.tia.simaticml;

import static io.github.opcuamcp.tia.simaticml.Xml.access;
import static io.github.opcuamcp.tia.simaticml.Xml.code;
import static io.github.opcuamcp.tia.simaticml.Xml.document;
import static io.github.opcuamcp.tia.simaticml.Xml.graph;
import static io.github.opcuamcp.tia.simaticml.Xml.mixed;
import static io.github.opcuamcp.tia.simaticml.Xml.negated;
import static io.github.opcuamcp.tia.simaticml.Xml.net;
import static io.github.opcuamcp.tia.simaticml.Xml.network;
import static io.github.opcuamcp.tia.simaticml.Xml.parse;
import static io.github.opcuamcp.tia.simaticml.Xml.part;
import static io.github.opcuamcp.tia.simaticml.Xml.rung;
import static io.github.opcuamcp.tia.simaticml.Xml.scl;
import static io.github.opcuamcp.tia.simaticml.Xml.stl;
import static io.github.opcuamcp.tia.simaticml.Xml.template;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListingTest {
  private static String shown(String source) {
    String text = parse(code(source)).text();
    return text.substring(text.indexOf("NETWORK 1\n") + 10).stripTrailing().stripIndent();
  }

  @Test
  void aSelfHoldingRungIsOneExpression() {
    String parts =
        part(1, "Contact")
            + part(2, "Contact")
            + part(3, "O", template("Card", "2"))
            + part(4, "Contact", negated("operand"))
            + part(5, "Coil");
    assertThat(
            shown(
                net(
                    parts,
                    "rail 1:in 2:in",
                    "Start 1:operand",
                    "#run 2:operand",
                    "1:out 3:in1",
                    "2:out 3:in2",
                    "3:out 4:in",
                    "Stop 4:operand",
                    "4:out 5:in",
                    "#run 5:operand")))
        .isEqualTo("#run := (\"Start\" OR #run) AND NOT \"Stop\";");
  }

  @Test
  void aConditionThatTwoCoilsShareIsComputedOnce() {
    assertThat(
            shown(
                net(
                    part(1, "Contact") + part(2, "RCoil") + part(3, "SCoil"),
                    "rail 1:in",
                    "#a 1:operand",
                    "1:out 2:in",
                    "#a 2:operand",
                    "2:out 3:in",
                    "#b 3:operand")))
        .isEqualTo("$1 := #a;\nIF $1 THEN #a := FALSE; END_IF;\nIF $1 THEN #b := TRUE; END_IF;");
  }

  @Test
  void aContactIsReadBeforeAParallelBranchWritesItsOperand() {
    String parts =
        part(1, "Contact")
            + part(2, "Coil")
            + part(3, "O", template("Card", "2"))
            + part(4, "Coil");
    assertThat(
            shown(
                net(
                    parts,
                    "rail 1:in 2:in",
                    "#a 1:operand",
                    "#a 2:operand",
                    "1:out 3:in1",
                    "2:out 3:in2",
                    "3:out 4:in",
                    "#b 4:operand")))
        .isEqualTo("$1 := #a;\n#a := TRUE;\n#b := $1 OR TRUE;");
  }

  @Test
  void comparisonsEdgesAndMoves() {
    String parts =
        part(1, "Gt", template("SrcType", "Int"))
            + part(2, "PContact")
            + part(3, "Move", template("Card", "1"));
    assertThat(
            shown(
                net(
                    parts,
                    "rail 1:pre",
                    "#t 1:in1",
                    "80 1:in2",
                    "1:out 2:pre",
                    "#x 2:operand",
                    "#m 2:bit",
                    "2:out 3:en",
                    "5 3:in",
                    "3:out1 #y")))
        .isEqualTo("IF (#t > 80 {SrcType=Int}) AND RISING(#x, #m) THEN #y := 5; END_IF;");
  }

  @Test
  void anInstructionThatWeDoNotKnowIsACallWithItsPins() {
    assertThat(
            shown(
                net(
                    part(1, "Future", negated("q")) + part(2, "Coil"),
                    "#a 1:s",
                    "open 1:r",
                    "1:q 2:in",
                    "1:v #v",
                    "#b 2:operand")))
        .isEqualTo("$1: Future(s := #a, v => #v);\n#b := NOT $1.q;");
  }

  @Test
  void branchesOutOfOrderLoopsAndDoubleWiresAreShown() {
    assertThat(
            shown(
                net(
                    part(1, "SCoil") + part(2, "RCoil"),
                    "rail 2:in 1:in",
                    "#a 1:operand",
                    "#a 2:operand")))
        .contains("BRANCH ORDER RCoil (part 2), SCoil (part 1)");
    assertThat(shown(net(part(1, "Not") + part(2, "Not"), "1:out 2:in", "2:out 1:in")))
        .isEqualTo("$2: Not(in := $1.out);\n$1: Not(in := $2.out);");
    assertThat(shown(net(part(1, "Coil"), "#a 1:in", "#b 1:in", "#c 1:operand")))
        .contains("UNCONNECTED #b", "<<unrendered: <Wire");
  }

  @Test
  void aVeryLongRungNeedsNoDeepStack() {
    int count = 10_000;
    String parts = IntStream.rangeClosed(1, count).mapToObj(i -> part(i, "Not")).collect(joining());
    assertThat(
            shown(
                net(
                    parts,
                    IntStream.range(1, count)
                        .mapToObj(i -> i + ":out " + (i + 1) + ":in")
                        .toArray(String[]::new))))
        .hasSizeBetween(4 * count, 6 * count);
  }

  @Test
  void sclComesBackAsSource() {
    String indexed =
        "<Access Scope='GlobalVariable'><Symbol><Component Name='My DB'><BooleanAttribute Name='HasQuotes'>true</BooleanAttribute></Component><Token Text='.'/><Component Name='list'><Token Text='['/>"
            + access("#i")
            + "<Token Text=']'/></Component><Address Area='None' Informative='true'/></Symbol></Access>";
    String call =
        "<Access Scope='Call'><CallInfo BlockType='FC'><Instance Scope='GlobalVariable'><Component Name='Scale'/></Instance><Token Text='('/><Parameter Name='in'><Token Text=':='/><Access Scope='LocalConstant'><Constant Name='MAX'/></Access></Parameter><Token Text=')'/></CallInfo></Access>";
    assertThat(
            shown(
                scl(
                    indexed
                        + "<Token Text=':='/>"
                        + call
                        + "<Token Text=';'/><NewLine Num='2'/><LineComment Inserted='true'><Text>a</Text><NewLine/><Text>b</Text></LineComment>")))
        .isEqualTo("\"My DB\".list[#i]:=\"Scale\"(in:=#MAX);\n\n(*a\nb*)");
  }

  @Test
  void stlHasItsMnemonicsLabelsAndAddresses() {
    String statements =
        "<StlStatement><LineComment><Text>first</Text></LineComment><LabelDeclaration><Label Name='M1'/></LabelDeclaration><StlToken Text='A'/><Access Scope='Address'><Address Area='Input' Type='Bool' BitOffset='9'/></Access></StlStatement>"
            + stl(
                "L",
                "<Access Scope='Address'><Address Area='DB' Type='Word' BlockNumber='5' BitOffset='16'/></Access>")
            + stl("ADD_I", "")
            + stl("AN_BRACK", "")
            + stl(
                "CALL",
                "<Access Scope='Call'><CallInfo Name='Pump' BlockType='FC'><Parameter Name='on' Section='Input'>"
                    + access("#x")
                    + "</Parameter></CallInfo></Access>");
    assertThat(shown("<StatementList>" + statements + "</StatementList>"))
        .isEqualTo("M1: A %I1.1 //first\nL %DB5.DBW2\n+I\nAN(\nCALL \"Pump\"\n  on := #x");
  }

  @Test
  void stlSpellsWholeDbsTypedAddressesAndMultiInstances() {
    String address =
        "<Access Scope='Address'><Address Area='%s' Type='%s' BitOffset='%d'/></Access>";
    String statements =
        stl("OPEN_DB", address.formatted("DB", "Block_DB", 12))
            + stl("L", address.formatted("Memory", "Int", 80))
            + stl("NEG_I", "")
            + stl("NEG", "")
            + stl("TAR1_ACCU1", "")
            + stl("L_DBLG", "")
            + stl(
                "CALL",
                "<Access Scope='Call'><CallInfo BlockType='FB'><Instance Scope='LocalVariable'><Component Name='pump'/></Instance></CallInfo></Access>");
    assertThat(shown("<StatementList>" + statements + "</StatementList>"))
        .isEqualTo("OPN %DB12\nL %MW10 {Type=Int}\nNEGI\nNOT\nTAR1\nL DBLG\nCALL #pump");
  }

  @Test
  void referencesAndNamedValues() {
    String reference = "<Access Scope='Reference'><Reference>%s</Reference></Access><NewLine/>";
    String bracketed = "<Token Text='('/>" + access("#a") + "<Token Text=')'/>";
    assertThat(
            shown(
                scl(
                    reference.formatted(access("#a"))
                        + reference.formatted(bracketed)
                        + "<Token Text='REF'/>"
                        + reference.formatted(bracketed)
                        + "<Access Scope='NamedValueConstant'><Constant Name='_.line.Mode#Auto'/></Access>")))
        .isEqualTo("REF(#a)\nREF(#a)\nREF(#a)\n_.line.Mode#Auto");
  }

  @Test
  void anEmptySupervisionDoesNotReadAsAFault() {
    assertThat(shown(net(part(1, "SvCoil"), "rail 1:in"))).isEqualTo("NO SUPERVISION;");
    assertThat(shown(net(part(1, "SvCoil"), "Jam 1:in"))).isEqualTo("SUPERVISION := \"Jam\";");
  }

  @Test
  void nothingInAGraphIsLeftOut() {
    String alarms =
        "<AlarmsSettings><AlarmSupervisionCategory Id='1'><Token Text='#enabled'/></AlarmSupervisionCategory><AlarmText/><AlarmText><MultiLanguageText Lang='en-US'>Jam</MultiLanguageText></AlarmText></AlarmsSettings>";
    assertThat(shown("<Graph>" + alarms + "</Graph>"))
        .isEqualTo("AlarmsSettings\n  AlarmSupervisionCategory {Id=1}\n    #enabled\n  // Jam");
    assertThat(shown("<Graph>" + access("Stray") + "</Graph>")).contains(Vocabulary.MARK, "Stray");
  }

  @Test
  void aDerivedStartValueReadsLikeAnyOther() {
    String value = "<StartValue Informative='true' IsBulkValue='false'>T#7S</StartValue>";
    assertThat(
            parse(Xml.block("B", Xml.section("Static", Xml.member("limit", "Time", value)))).text())
        .contains("limit : Time := T#7S;");
  }

  @Test
  void graphIsAnOutlineAndEachConditionHasItsOwnUids() {
    assertThat(shown(graph("Full")))
        .isEqualTo(
            """
        PreOperations
        Sequence
          Step 1 "Fill" {Init=true}
            S "Valve"
          Transition 1 "T" {ProgrammingLanguage=LAD}
            TRANSITION := "Full";
          Transition 2 "T" {ProgrammingLanguage=LAD}
            TRANSITION := "Done";
          Transition 1 -> Step 1 (Jump)""");
  }

  @Test
  void declarationsHaveTheirStartValues() {
    assertThat(parse(mixed()).text())
        .contains("VAR\n  Limit : Int := 5;\n  List : Array[0..1] of Int\n    [1] := 7;\nEND_VAR")
        .doesNotContain(Vocabulary.MARK);
  }

  @Test
  void anUnknownElementIsMarkedWhereverItIs() {
    String xml = mixed();
    SimaticMl original = parse(xml);
    Matcher endTags = Pattern.compile("</").matcher(xml).region(xml.indexOf("<SW."), xml.length());
    while (endTags.find()) {
      SimaticMl extended =
          parse(
              xml.substring(0, endTags.start())
                  + "<Novel Level='9'><Deep/></Novel>"
                  + xml.substring(endTags.start()));
      String place = xml.substring(endTags.start() - 30, endTags.start() + 10);
      assertThat(extended.text()).as(place).contains(Vocabulary.MARK, "Novel");
      assertThat(original.diff(extended).changes()).as(place).isNotEmpty();
    }
  }

  @Test
  void eachOfVeryManyUnknownElementsIsMarked() {
    String text =
        parse(Xml.block("B", Xml.section("Static", Xml.member("a", "Int", "<x/>".repeat(20_000)))))
            .text();
    assertThat(Pattern.compile(Vocabulary.MARK).matcher(text).results().count()).isEqualTo(20_000);
  }

  @Test
  void aMissingOperandIsVisible() {
    assertThat(shown(rung("a", "b").replace("<Symbol><Component Name='a'/></Symbol>", "")))
        .isEqualTo("\"b\" := ???;");
  }

  @Test
  void aCommentCannotPassForCode() {
    assertThat(parse(document("Blocks.FC", "F", "", network("", "x\n#a := TRUE;"))).text())
        .endsWith("  // Title: x\n  // #a := TRUE;\n");
  }

  @Test
  void aProtectedBlockIsSaidToBeOne() {
    SimaticMl secret =
        parse(
            document(
                "Blocks.FB",
                "Secret",
                "<IsKnowHowProtected ReadOnly='true'>True</IsKnowHowProtected>",
                ""));
    assertThat(secret.text()).contains("is know-how protected");
    assertThat(secret.diff(secret).notes())
        .singleElement()
        .asString()
        .contains("does not hold its code");
    assertThat(parse(code()).text()).contains("empty or know-how protected");
  }
}
