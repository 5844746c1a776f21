package io.github.opcuamcp.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.tia.simaticml.SimaticMl;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Compares two generated LAD blocks, from their bytes to the located changes. */
final class SimaticMlBench {
  private static final int NETWORKS = Integer.getInteger("bench.networks", 200);
  private static final int CONTACTS = 5;

  /** The right block has one network more, and one operand changed in every 50 networks. */
  private static final class Blocks {
    private final byte[] left;
    private final byte[] right;
    private int changes = 1;

    Blocks(int networks) {
      List<String> before = new ArrayList<>();
      List<String> after = new ArrayList<>();
      for (int i = 0; i < networks; i++) {
        boolean edited = i % 50 == 7;
        changes += edited ? 1 : 0;
        before.add(network(i, "Run"));
        after.add(network(i, edited ? "Stop" : "Run"));
      }
      after.add(networks / 2, network(networks, "Inserted"));
      left = block(before);
      right = block(after);
    }

    void compare() {
      int found =
          SimaticMl.parse(left, "left").diff(SimaticMl.parse(right, "right")).changes().size();
      if (found != changes) {
        throw new IllegalStateException(found + " changes instead of " + changes);
      }
    }

    void scan() throws XMLStreamException {
      for (byte[] file : List.of(left, right)) {
        XMLStreamReader reader =
            XMLInputFactory.newDefaultFactory()
                .createXMLStreamReader(new ByteArrayInputStream(file));
        while (reader.hasNext()) {
          reader.next();
        }
      }
    }
  }

  private SimaticMlBench() {}

  static void run(Table table) throws Exception {
    Blocks small = new Blocks(NETWORKS);
    Blocks large = new Blocks(10 * NETWORKS);
    double[] millis =
        Timing.medians(10, Timing.ROUNDS, small::compare, small::scan, large::compare, large::scan);
    String smaller = "SimaticML compare, " + NETWORKS + " networks";
    String larger = "SimaticML compare, " + 10 * NETWORKS + " networks";
    table.atMost(smaller, millis[0], "bare StAX pass", millis[1], "ms", 4);
    table.atMost(larger, millis[2], "bare StAX pass", millis[3], "ms", 4);
    table.atMost(larger, millis[2], NETWORKS + " networks", millis[0], "ms", 12);
  }

  static byte[] block(List<String> networks) {
    return """
        \uFEFF<?xml version="1.0" encoding="utf-8"?>
        <Document>
          <Engineering version="V17" />
          <SW.Blocks.FC ID="0">
            <AttributeList>
              <Name>Drives</Name>
              <ProgrammingLanguage>LAD</ProgrammingLanguage>
            </AttributeList>
            <ObjectList>
        %s    </ObjectList>
          </SW.Blocks.FC>
        </Document>
        """
        .formatted(String.join("", networks))
        .getBytes(UTF_8);
  }

  /** Contacts in series and a coil, indented as TIA Portal does. */
  static String network(int number, String coil) {
    var operands = new StringBuilder();
    var parts = new StringBuilder();
    var wires = new StringBuilder();
    for (int i = 0; i <= CONTACTS; i++) {
      operands.append(
          """
          <Access Scope="GlobalVariable" UId="%d">
            <Symbol>
              <Component Name="Drive%d" />
              <Component Name="%s" />
            </Symbol>
          </Access>
          """
              .formatted(21 + i, number, i < CONTACTS ? "Ready" + i : coil)
              .indent(4));
      parts.append(
          "    <Part Name=\"%s\" UId=\"%d\" />\n"
              .formatted(i < CONTACTS ? "Contact" : "Coil", 31 + i));
      wires.append(
          """
          <Wire UId="%d">
            %s
            <NameCon UId="%d" Name="in" />
          </Wire>
          <Wire UId="%d">
            <IdentCon UId="%d" />
            <NameCon UId="%d" Name="operand" />
          </Wire>
          """
              .formatted(
                  41 + 2 * i,
                  i == 0 ? "<Powerrail />" : "<NameCon UId=\"" + (30 + i) + "\" Name=\"out\" />",
                  31 + i,
                  42 + 2 * i,
                  21 + i,
                  31 + i)
              .indent(4));
    }
    return """
              <SW.Blocks.CompileUnit ID="%X" CompositionName="CompileUnits">
                <AttributeList>
                  <NetworkSource><FlgNet xmlns="http://www.siemens.com/automation/Openness/SW/NetworkSource/FlgNet/v4">
          <Parts>
        %s%s  </Parts>
          <Wires>
        %s  </Wires>
        </FlgNet></NetworkSource>
                  <ProgrammingLanguage>LAD</ProgrammingLanguage>
                </AttributeList>
              </SW.Blocks.CompileUnit>
        """
        .formatted(number + 1, operands, parts, wires);
  }
}
