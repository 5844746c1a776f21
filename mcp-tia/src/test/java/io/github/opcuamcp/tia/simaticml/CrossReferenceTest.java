package io.github.opcuamcp.tia.simaticml;

import static io.github.opcuamcp.tia.simaticml.Xml.access;
import static io.github.opcuamcp.tia.simaticml.Xml.block;
import static io.github.opcuamcp.tia.simaticml.Xml.code;
import static io.github.opcuamcp.tia.simaticml.Xml.document;
import static io.github.opcuamcp.tia.simaticml.Xml.member;
import static io.github.opcuamcp.tia.simaticml.Xml.mixed;
import static io.github.opcuamcp.tia.simaticml.Xml.rung;
import static io.github.opcuamcp.tia.simaticml.Xml.scl;
import static io.github.opcuamcp.tia.simaticml.Xml.section;
import static io.github.opcuamcp.tia.simaticml.Xml.stl;
import static io.github.opcuamcp.tia.simaticml.Xml.tagTable;
import static io.github.opcuamcp.tia.simaticml.Xml.tokens;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.tia.internal.plc.analysis.CrossReference;
import io.github.opcuamcp.tia.internal.plc.analysis.Program;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrossReferenceTest {
  private static CrossReference index(String... files) {
    return new CrossReference(
        new Program(
            Stream.of(files)
                .map(Xml::parse)
                .flatMap(export -> BlockReader.read(export, "file").stream())
                .toList(),
            List.of()));
  }

  private static List<String> listed(CrossReference index, String symbol) {
    return index.references(Optional.of(symbol).filter(text -> !text.isEmpty())).stream()
        .map(found -> found.symbol() + " " + found.access() + " " + found.networks())
        .toList();
  }

  @Test
  void everyLanguageTellsReadsFromWrites() {
    assertThat(listed(index(mixed()), ""))
        .containsExactlyInAnyOrder(
            "\"Start\" READ [1]",
            "\"Motor\" WRITE [1]",
            "\"a\" READ [2]",
            "\"b\" READ [2]",
            "\"c\" WRITE [2]",
            "\"Line\" CALL [3]",
            "\"Line_DB\" READ_WRITE [3]",
            "\"Go\" READ [3]",
            "\"Data\".State READ_WRITE [3]",
            "\"Data\".x WRITE [4]",
            "\"In\" READ [5]",
            "\"Out\" WRITE [5]",
            "\"Valve\" WRITE [6]",
            "\"Full\" READ [6]",
            "\"Done\" READ [6]");
  }

  @Test
  void aSymbolFindsItsMembersAndWhatWritesItsWholeStructure() {
    CrossReference index =
        index(
            code(
                scl(
                    tokens(
                        "@Data.Motor := @Default ; @Data.Motor.Run := #on ; @Data.MotorB := 1 ;"))));
    assertThat(listed(index, "\"data\".motor.run"))
        .containsExactly("\"Data\".Motor WRITE [1]", "\"Data\".Motor.Run WRITE [1]");
    assertThat(listed(index, "Data")).hasSize(3);
    assertThat(listed(index, "#on")).containsExactly("#on READ [1]");
  }

  @Test
  void anSclCallIsCompletedFromTheOtherFiles() {
    String call =
        "<Access Scope='Call'><CallInfo BlockType='FB'><Instance Scope='GlobalVariable'><Component Name='Pump_DB'/></Instance><Token Text='('/><Parameter Name='state'>"
            + tokens(":= @State")
            + "</Parameter><Token Text=','/><Parameter Name='done'>"
            + tokens("=> @Done")
            + "</Parameter><Token Text=')'/></CallInfo></Access><Token Text=';'/>";
    CrossReference index =
        index(
            code(scl(call)),
            block("Pump", section("InOut", member("state", "Int", "")), ""),
            document("Blocks.InstanceDB", "Pump_DB", "<InstanceOfName>Pump</InstanceOfName>", ""));
    assertThat(listed(index, ""))
        .containsExactly(
            "\"Done\" WRITE [1]",
            "\"Pump\" CALL [1]",
            "\"Pump\" DECLARE []",
            "\"Pump_DB\" READ_WRITE [1]",
            "\"State\" READ_WRITE [1]");
  }

  @Test
  void aTagIsUsedByNameAsAnIndexOrThroughAnAddress() {
    String word =
        "<Access Scope='Address'><Address Area='Memory' Type='Word' BitOffset='80'/></Access>";
    String indexed =
        "<Access Scope='LocalVariable'><Symbol><Component Name='list' AccessModifier='Array'>"
            + access("Index")
            + "</Component></Symbol></Access>";
    CrossReference index =
        index(
            tagTable("START", "%I0.0", "Index", "%MW2", "Flag", "%M11.7", "Spare", "%M12.0"),
            code(
                rung("Start", "#x"),
                "<StatementList>" + stl("T", word) + stl("T", indexed) + "</StatementList>"));
    assertThat(index.unusedTags(Optional.empty()))
        .containsExactly(new CrossReference.UnusedTag("Spare", "Tags", "%M12.0"));
    assertThat(listed(index, "Flag")).containsExactly("%MW10 WRITE [2]");
    assertThat(listed(index, "%MW2")).containsExactly("\"Index\" READ [2]");
  }

  private static String instruction(String attributes, String pin, String operand) {
    return "<Access Scope='Call'><Instruction "
        + attributes
        + "><Token Text='('/><Parameter Name='"
        + pin
        + "'>"
        + tokens(":= " + operand)
        + "</Parameter><Token Text=')'/></Instruction></Access><Token Text=';'/>";
  }

  @Test
  void anSclInstanceStandsBeforeItsCall() {
    CrossReference index =
        index(
            block(
                "Test",
                section("Static", member("client", "MB_CLIENT", "")),
                scl(
                    access("Delay")
                        + "<Token Text='.'/>"
                        + instruction("Name='TON'", "IN", "@Go")
                        + access("#client")
                        + instruction("", "MB_DATA_PTR", "@Answer")
                        + access("Server_DB")
                        + instruction("", "MB_HOLD_REG", "@Registers"))),
            document(
                "Blocks.InstanceDB",
                "Server_DB",
                "<InstanceOfName>MB_SERVER</InstanceOfName>",
                ""));
    assertThat(listed(index, ""))
        .containsExactly(
            "\"Answer\" READ_WRITE [1]",
            "\"Delay\" READ_WRITE [1]",
            "\"Go\" READ [1]",
            "\"MB_SERVER\" DECLARE []",
            "\"Registers\" READ_WRITE [1]",
            "\"Server_DB\" READ_WRITE [1]",
            "MB_CLIENT CALL [1]",
            "MB_SERVER CALL [1]",
            "TON CALL [1]");
  }

  @Test
  void aBuiltInInstructionWritesThroughItsInOutPin() {
    String box = Xml.net(Xml.part(1, "RDREC"), "Go 1:REQ", "Buffer 1:RECORD");
    assertThat(listed(index(code(box)), ""))
        .containsExactly("\"Buffer\" READ_WRITE [1]", "\"Go\" READ [1]", "RDREC CALL [1]");
    assertThat(listed(index(code(box.replace("RDREC", "WRREC"))), "Buffer"))
        .containsExactly("\"Buffer\" READ [1]");
  }

  @Test
  void aTypedAddressTouchesItsTags() {
    String real =
        "<Access Scope='Address'><Address Area='Memory' Type='Real' BitOffset='80'/></Access>";
    CrossReference index =
        index(
            tagTable("Last", "%M13.7", "Next", "%M14.0"),
            code("<StatementList>" + stl("T", real) + "</StatementList>"));
    assertThat(index.unusedTags(Optional.empty()))
        .extracting(CrossReference.UnusedTag::name)
        .containsExactly("Next");
  }
}
