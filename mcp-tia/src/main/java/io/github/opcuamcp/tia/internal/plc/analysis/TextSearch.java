package io.github.opcuamcp.tia.internal.plc.analysis;

import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.source.Sources;
import java.util.ArrayList;
import java.util.List;

/** Finds part of a name or comment. */
public final class TextSearch {
  private static final int LONGEST_TEXT = 200;

  /** A declaration or comment that holds the text. */
  public record Hit(
      @Doc("What is declared; or the block whose comment it is.") String symbol,
      String place,
      String file,
      String text) {}

  private final List<Hit> hits = new ArrayList<>();
  private final String sought;

  private TextSearch(String sought) {
    this.sought = Names.key(sought);
  }

  public static List<Hit> find(Program program, String text) {
    var search = new TextSearch(text.strip());
    for (Block block : program.all()) {
      String name = Names.quoted(block.name());
      if (search.matches(block.name())) {
        search.hits.add(new Hit(name, block.kind(), block.file(), ""));
      }
      if (block.property(Block.INSTANCE_OF).isEmpty()) {
        search.members(block, block.kind().equals("TagTable") ? "" : name + ".", block.members());
      }
      for (Block.Remark remark : block.remarks()) {
        if (search.matches(remark.text())) {
          search.hits.add(
              new Hit(name, remark.place().describe(), block.file(), search.around(remark.text())));
        }
      }
    }
    return search.hits;
  }

  private void members(Block block, String prefix, List<Member> members) {
    for (Member member : members) {
      String symbol =
          prefix.isEmpty() ? Names.quoted(member.name()) : prefix + Names.plain(member.name());
      if (!member.section().equals(Sources.START_VALUES)
          && (matches(member.name()) || matches(member.comment()))) {
        hits.add(
            new Hit(
                symbol,
                member.section().equals("Tag") ? member.value() : "interface",
                block.file(),
                around(member.comment())));
      }
      members(block, symbol + ".", member.children());
    }
  }

  private boolean matches(String text) {
    return Names.key(text).contains(sought);
  }

  private String around(String text) {
    if (text.length() <= LONGEST_TEXT) {
      return text;
    }
    int start =
        Math.min(
            Math.max(0, Names.key(text).indexOf(sought) - LONGEST_TEXT / 2),
            text.length() - LONGEST_TEXT);
    return (start > 0 ? "…" : "") + text.substring(start, start + LONGEST_TEXT) + "…";
  }
}
