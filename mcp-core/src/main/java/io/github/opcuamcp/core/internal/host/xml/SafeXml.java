package io.github.opcuamcp.core.internal.host.xml;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.XmlStreamReader;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** XML readers that follow no DTD and no external entity, and print nothing. */
public final class SafeXml {
  private SafeXml() {}

  /** A DOCTYPE comes as an event, for the caller to refuse. The caller also bounds the depth. */
  public static XMLStreamReader stream(Reader text) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // From Java 24 on, these defaults refuse large files, as each &quot; counts as an entity.
    for (String limit :
        List.of("maxElementDepth", "maxGeneralEntitySizeLimit", "totalEntitySizeLimit")) {
      factory.setProperty("http://www.oracle.com/xml/jaxp/properties/" + limit, "0");
    }
    return factory.createXMLStreamReader(text);
  }

  /**
   * Text in the encoding that a file's byte order mark or else its declaration names. Bytes that
   * are not text in it fail with a {@link CharacterCodingException}. Left to the JDK's parser, they
   * would be reported on standard error too.
   */
  public static Reader text(InputStream bytes) throws IOException {
    var in = new BufferedInputStream(bytes);
    in.mark(1 << 16);
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    if (marked.hasBOM()) {
      return new InputStreamReader(
          marked, Charset.forName(marked.getBOMCharsetName()).newDecoder());
    }
    in.reset();
    String encoding = XmlStreamReader.builder().setInputStream(in).get().getEncoding();
    in.reset();
    return new InputStreamReader(in, Charset.forName(encoding).newDecoder());
  }

  /** A small document, whole. A DOCTYPE is an error. */
  public static Element document(InputStream bytes) throws IOException, SAXException {
    return builder().parse(bytes).getDocumentElement();
  }

  public static Document emptyDocument() {
    return builder().newDocument();
  }

  private static DocumentBuilder builder() {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      return builder;
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException("The JDK's own parser has this feature", e);
    }
  }
}
