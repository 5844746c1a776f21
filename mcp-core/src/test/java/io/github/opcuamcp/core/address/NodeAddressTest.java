package io.github.opcuamcp.core.address;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.Mutations;
import io.github.opcuamcp.core.internal.tools.browse.BrowseCursor;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeAddressTest {
  private static final NamespaceMap MAP = NamespaceMap.of("urn:a;b%20c", "urn:plant");
  private static final List<String> VALID =
      List.of(
          "i=85",
          "ns=2;i=4294967295",
          "ns=2;s=\"DB 1\".\"a/b|c\";x=1 ",
          "nsu=urn:a%3Bb%2520c;s=测定\n",
          "ns=1;g=72962b91-fa75-4ae6-8d28-b404dc7daf63",
          "ns=1;b=AP8Q/g==");

  @Test
  void whatIsWrittenIsReadBackAsTheSameNode() {
    for (String text : VALID) {
      NodeAddress address = NodeAddress.parse(text);
      NodeId node = MAP.resolve(address).orElseThrow();
      assertThat(address).hasToString(text);
      assertThat(MAP.resolve(NodeAddress.parse(MAP.portable(node).toString()))).contains(node);
    }
  }

  @Test
  void spellingsOfOneNodeAreEqual() {
    assertThat(NodeAddress.parse("nsu=http://opcfoundation.org/UA/;i=085"))
        .isEqualTo(NodeAddress.parse("ns=0;i=85"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "85",
        "Oven",
        "ns=65536;i=1",
        "ns=-1;i=1",
        "i=4294967296",
        "i=-1",
        "i=1 ",
        "i=٣",
        "g=1-1-1-1-1",
        "b=*",
        "nsu=;i=1",
        "ns=2;x=1"
      })
  void aBadNodeIdStatesTheRule(String text) {
    assertThatThrownBy(() -> NodeAddress.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("must");
  }

  @Test
  void damagedIdsAndCursorsAreReadOrRefused() {
    Stream<String> cursors =
        Mutations.of(List.of("2 100 -17 nsu=urn:plant;s=A", "64 1 0 i=85"))
            .map(text -> Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8)));
    cursors.forEach(token -> readOrRefuse(token, BrowseCursor::parse));
    Mutations.of(VALID)
        .forEach(
            text -> {
              readOrRefuse(text, NodeAddress::parse);
              readOrRefuse(text, BrowseCursor::parse);
              readOrRefuse(
                  "svr=1;" + text, given -> MAP.text(MAP.parseExpanded(given, false), false));
            });
  }

  private static void readOrRefuse(String text, Function<String, Object> parse) {
    Object value;
    try {
      value = parse.apply(text);
    } catch (IllegalArgumentException e) {
      assertThat(e).as(text).hasMessageStartingWith("must");
      return;
    }
    assertThat(parse.apply(value.toString())).as(text).isEqualTo(value);
  }
}
