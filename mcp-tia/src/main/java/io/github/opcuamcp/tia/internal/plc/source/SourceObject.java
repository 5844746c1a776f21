package io.github.opcuamcp.tia.internal.plc.source;

import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Gate;
import java.util.List;

/** A block or type of a source file: what it does, and the wording that a listing shows too. */
public record SourceObject(
    Block block, String title, String comment, List<SourceObject.Network> networks) {
  /**
   * One network, or the whole body of an SCL block.
   *
   * @param tokens those of SCL or STL, with comments, as positions in {@code text}
   * @param gates those of LAD or FBD
   */
  public record Network(
      String language,
      String title,
      String comment,
      String label,
      String text,
      List<Token> tokens,
      List<Gate> gates) {}
}
