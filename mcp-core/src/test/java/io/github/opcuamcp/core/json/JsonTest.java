package io.github.opcuamcp.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void anyTextSurvivesWritingWhereverTheBufferEnds() {
    String[] pieces = {"a", "\"", "\\", "\n", "\u0000", "ü", "温", "😀", "\uD83D", "\uDE00"};
    var random = new Random(1);
    for (int round = 0; round < 400; round++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(6000), 0, pieces.length).forEach(i -> text.append(pieces[i]));
      assertThat(Json.parse(Json.write(TextNode.valueOf(text.toString()))).textValue())
          .isEqualTo(text.toString());
    }
  }

  @Test
  void aCharacterOutsideTheBasicPlaneIsNotEscaped() {
    assertThat(Json.write(TextNode.valueOf("a😀"))).isEqualTo("\"a😀\"");
  }

  @Test
  void aNumberIsWrittenWithTheFewestDigitsThatGiveItBack() {
    assertThat(Json.write(DoubleNode.valueOf(Double.parseDouble("2e23")))).isEqualTo("2.0E23");
    assertThat(Json.write(FloatNode.valueOf(0.1f))).isEqualTo("0.1");
    assertThat(Json.write(DoubleNode.valueOf(-0.0))).isEqualTo("-0.0");
  }
}
