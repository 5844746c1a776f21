package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds exports for tests. Apostrophes are XML's other quotes. */
final class Xml {
  private Xml() {}

  static String document(String type, String name, String attributes, String objects) {
    return "<?xml version='1.0' encoding='utf-8'?>\n<Document><Engineering version='V18'/><DocumentInfo><Created>2024-01-01T00:00:00Z</Created><ExportSetting>None</ExportSetting></DocumentInfo><SW."
        + type
        + " ID='0'><AttributeList>"
        + attributes
        + "<Name>"
        + name
        + "</Name></AttributeList><ObjectList>"
        + objects
        + "</ObjectList></SW."
        + type
        + "></Document>";
  }

  static String block(String name, String sections, String... sources) {
    return document(
        "Blocks.FB",
        name,
        "<Interface><Sections>"
            + sections
            + "</Sections></Interface><ProgrammingLanguage>LAD</ProgrammingLanguage>",
        Stream.of(sources).map(source -> network(source, "")).collect(joining()));
  }

  static String code(String... sources) {
    return block("Test", "", sources);
  }

  static String network(String source, String title) {
    return "<SW.Blocks.CompileUnit ID='3' CompositionName='CompileUnits'><AttributeList><NetworkSource>"
        + source
        + "</NetworkSource><ProgrammingLanguage>LAD</ProgrammingLanguage></AttributeList><ObjectList><MultilingualText ID='4' CompositionName='Title'><ObjectList><MultilingualTextItem ID='5' CompositionName='Items'><AttributeList><Culture>en-US</Culture><Text>"
        + title
        + "</Text></AttributeList></MultilingualTextItem></ObjectList></MultilingualText></ObjectList></SW.Blocks.CompileUnit>";
  }

  static String section(String name, String... members) {
    return "<Section Name='" + name + "'>" + String.join("", members) + "</Section>";
  }

  static String member(String name, String type, String content) {
    return "<Member Name='" + name + "' Datatype='" + type + "'>" + content + "</Member>";
  }

  /** Names and addresses in turn. */
  static String tagTable(String... tags) {
    return document(
        "Tags.PlcTagTable",
        "Tags",
        "",
        IntStream.range(0, tags.length / 2)
            .mapToObj(
                i ->
                    "<SW.Tags.PlcTag ID='1'><AttributeList><DataTypeName>Bool</DataTypeName><LogicalAddress>"
                        + tags[2 * i + 1]
                        + "</LogicalAddress><Name>"
                        + tags[2 * i]
                        + "</Name></AttributeList></SW.Tags.PlcTag>")
            .collect(joining()));
  }

  /** A literal if it starts with a digit, a local variable if with #, else a global one. */
  static String access(String operand) {
    if (Character.isDigit(operand.charAt(0))) {
      return "<Access Scope='LiteralConstant'><Constant><ConstantValue>"
          + operand
          + "</ConstantValue></Constant></Access>";
    }
    return "<Access Scope='"
        + (operand.startsWith("#") ? "Local" : "Global")
        + "Variable'><Symbol>"
        + Splitter.on('.')
            .splitToStream(operand.replace("#", ""))
            .map(name -> "<Component Name='" + name + "'/>")
            .collect(joining())
        + "</Symbol></Access>";
  }

  /** Words are operands if they start with #, @ or a digit. ~ is a line break, //x a comment. */
  static String tokens(String words) {
    return Splitter.on(' ')
        .splitToStream(words)
        .map(
            word -> {
              if (word.equals("~")) {
                return "<NewLine/>";
              } else if (word.startsWith("//")) {
                return "<LineComment><Text>" + word.substring(2) + "</Text></LineComment>";
              }
              return (word.matches("[#@0-9].*")
                      ? access(word.replace("@", ""))
                      : "<Token Text='" + word + "'/>")
                  + "<Blank/>";
            })
        .collect(joining());
  }

  static String scl(String content) {
    return "<StructuredText>" + content + "</StructuredText>";
  }

  static String stl(String token, String content) {
    return "<StlStatement><StlToken Text='" + token + "'/>" + content + "</StlStatement>";
  }

  static String part(int uid, String name, String... content) {
    return "<Part Name='" + name + "' UId='" + uid + "'>" + String.join("", content) + "</Part>";
  }

  static String negated(String pin) {
    return "<Negated Name='" + pin + "'/>";
  }

  static String template(String name, String value) {
    return "<TemplateValue Name='" + name + "' Type='Type'>" + value + "</TemplateValue>";
  }

  /** A wire is its ends with blanks between them: rail, open, 3:pin, or an operand. */
  static String net(String parts, String... wires) {
    var operands = new StringBuilder();
    var all = new StringBuilder();
    int uid = 1_000_000;
    for (String wire : wires) {
      all.append("<Wire UId='").append(uid++).append("'>");
      for (String end : Splitter.on(' ').split(wire)) {
        if (end.equals("rail")) {
          all.append("<Powerrail/>");
        } else if (end.equals("open")) {
          all.append("<OpenCon UId='").append(uid++).append("'/>");
        } else if (end.contains(":")) {
          all.append("<NameCon UId='").append(end.replace(":", "' Name='")).append("'/>");
        } else {
          operands.append(access(end).replaceFirst(">", " UId='" + uid + "'>"));
          all.append("<IdentCon UId='").append(uid++).append("'/>");
        }
      }
      all.append("</Wire>");
    }
    return "<FlgNet><Parts>" + operands + parts + "</Parts><Wires>" + all + "</Wires></FlgNet>";
  }

  static String rung(String contact, String coil) {
    return net(
        part(1, "Contact") + part(2, "Coil"),
        "rail 1:in",
        contact + " 1:operand",
        "1:out 2:in",
        coil + " 2:operand");
  }

  static String call(String block, String... wires) {
    return net(
        "<Call UId='1'><CallInfo Name='"
            + block
            + "' BlockType='FB'><Instance Scope='GlobalVariable' UId='2'><Component Name='"
            + block
            + "_DB'/></Instance><Parameter Name='Start' Section='Input' Type='Bool'/><Parameter Name='State' Section='InOut' Type='Int'/></CallInfo></Call>",
        wires);
  }

  static String graph(String condition) {
    String transition =
        "<Transition IsMissing='false' Name='T' Number='%d' ProgrammingLanguage='LAD'>%s</Transition>";
    String logic =
        net(
            part(1, "Contact") + part(2, "TrCoil"),
            "rail 1:in",
            condition + " 1:operand",
            "1:out 2:in");
    return "<Graph><PreOperations/><Sequence><Title/><Steps><Step Number='1' Init='true' Name='Fill'><Actions><Action Qualifier='S'><Token Text='&quot;Valve&quot;'/><Token Text='&#xA;'/></Action><Action/></Actions></Step></Steps><Transitions>"
        + transition.replace("%d", "1").replace("%s", logic)
        + transition.replace("%d", "2").replace("%s", logic.replace(condition, "Done"))
        + "</Transitions><Branches/><Connections><Connection><NodeFrom><TransitionRef Number='1'/></NodeFrom><NodeTo><StepRef Number='1'/></NodeTo><LinkType>Jump</LinkType></Connection></Connections></Sequence></Graph>";
  }

  /** One block in every language. */
  static String mixed() {
    return block(
        "Mixed",
        section(
            "Static",
            member("Limit", "Int", "<StartValue>5</StartValue>"),
            member(
                "List",
                "Array[0..1] of Int",
                "<Subelement Path='1'><StartValue>7</StartValue></Subelement>")),
        rung("Start", "Motor"),
        net(
            part(1, "O", template("Card", "2"), negated("in2"))
                + part(2, "Coil", negated("operand")),
            "a 1:in1",
            "b 1:in2",
            "1:out 2:in",
            "c 2:operand"),
        call("Line", "rail 1:en", "Go 1:Start", "Data.State 1:State", "1:Busy #busy"),
        scl(tokens("IF #a THEN //why ~ @Data.x := 1 ; ~ END_IF ;")),
        "<StatementList>"
            + stl("A", access("In"))
            + stl("Assign", access("Out"))
            + "</StatementList>",
        graph("Full"));
  }

  static SimaticMl parse(String xml) {
    return SimaticMl.parse(xml, "xml");
  }
}
