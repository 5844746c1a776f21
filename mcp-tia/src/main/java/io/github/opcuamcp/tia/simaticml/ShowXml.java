package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.tia.internal.paging.ReplyPage;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class ShowXml implements Tool<ShowXml.Arguments, ShowXml.Result> {
  // Long rows are paged in pieces, so that any budget makes progress.
  private static final int PIECE = 200;

  record Arguments(
      @Doc("The export's text. Give this or path.") Optional<String> xml,
      @Doc("The export's file, under the transfer root.") Optional<String> path,
      @Doc("Only this block or type of the file.") Optional<String> block,
      @Doc("Only this network, without the interface.") @Bounds(min = 1) Optional<Integer> network,
      @Doc(Exports.CHARSET) Optional<String> charset,
      @Doc("nextOffset of the previous reply.") @Bounds(min = 0) @Default("0") int offset) {
    Arguments {
      Exports.requireOne("xml", xml, "path", path);
    }
  }

  record Result(
      String name,
      @Doc("OB, FB, FC, GlobalDB, InstanceDB, UDT, TagTable or another object.") String kind,
      @Doc("Null for types and tables.") @Nullable String language,
      boolean knowHowProtected,
      @Doc("What cannot be rendered is marked <<unrendered.") String text,
      @Doc("Present if the text continues.") Optional<Integer> nextOffset) {}

  private final Exports exports;

  @Inject
  ShowXml(Exports exports) {
    this.exports = exports;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "tia_xml_show",
        "Show a PLC export or source",
        "Renders an exported block, UDT or tag table (SimaticML, .scl, .awl, .db, .udt, .s7dcl) as compact text: declarations, SCL and STL source, and LAD or FBD as expressions and calls ($1 names an intermediate result, OPEN an unconnected input). Use it instead of reading the XML. Needs no bridge.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    SimaticMl export =
        exports
            .read("xml", arguments.xml(), "path", arguments.path(), arguments.charset(), call)
            .select(arguments.block());
    ReplyPage<String> page =
        ReplyPage.of(
            pieces(export.text(arguments.network())),
            arguments.offset(),
            call.sizeOf(export.name()),
            call);
    return new Result(
        export.name(),
        export.kind(),
        export.language().orElse(null),
        export.isKnowHowProtected(),
        String.join("", page.items()),
        page.nextOffset());
  }

  private static List<String> pieces(String text) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char last = text.charAt(i);
      // A listing ends with a line break, so nothing is left over.
      if (last == '\n' || (i - start >= PIECE && !Character.isHighSurrogate(last))) {
        pieces.add(text.substring(start, i + 1));
        start = i + 1;
      }
    }
    return pieces;
  }
}
