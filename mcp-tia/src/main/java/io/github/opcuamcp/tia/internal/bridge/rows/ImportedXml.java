package io.github.opcuamcp.tia.internal.bridge.rows;

import io.github.opcuamcp.core.internal.host.xml.SafeXml;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.guard.Safety;
import java.io.StringReader;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * What the guards must know of SimaticML that is about to be imported (Gd6, Gd7, G5).
 *
 * @param names the objects that it would create or replace
 */
record ImportedXml(Set<String> names, boolean failSafe) {
  // Document, the object, its AttributeList, the attribute.
  private static final int ATTRIBUTE_DEPTH = 4;

  static ImportedXml of(String xml) {

    try {
      // TIA Portal writes a byte order mark, which survives in pasted text.
      return read(SafeXml.stream(new StringReader(xml.replaceFirst("^\\uFEFF", ""))));
    } catch (XMLStreamException e) {
      throw ToolException.invalidArgument(
              "xml",
              "must be well-formed SimaticML: " + String.valueOf(e.getMessage()).replace('\n', ' '))
          .withHint("SCL and STL source text goes to tia_source_put.");
    }
  }

  private static ImportedXml read(XMLStreamReader reader) throws XMLStreamException {
    Set<String> names = new HashSet<>();
    boolean failSafe = false;
    int depth = 0;
    while (reader.hasNext()) {
      int event = reader.next();
      if (event == XMLStreamConstants.DTD) {
        throw ToolException.invalidArgument("xml", "must not have a DTD");
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        depth--;
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        String element = reader.getLocalName();
        if (depth == 0 && !element.equals("Document")) {
          throw ToolException.invalidArgument(
              "xml", "must be a SimaticML export, whose root is Document");
        } else if (element.equals("ProgrammingLanguage")) {
          failSafe |= Safety.isLanguage(reader.getElementText());
        } else if (element.equals("IsFailsafeCompliant")) {
          failSafe |= Boolean.parseBoolean(reader.getElementText().strip());
        } else if (depth + 1 == ATTRIBUTE_DEPTH
            && (element.equals("Name") || element.equals("InstanceOfName"))) {
          names.add(reader.getElementText());
        } else {
          depth++;
        }
      }
    }
    return new ImportedXml(names, failSafe);
  }
}
