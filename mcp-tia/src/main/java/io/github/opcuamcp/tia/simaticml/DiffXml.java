package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.tia.internal.paging.ReplyPage;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

final class DiffXml implements Tool<DiffXml.Arguments, DiffXml.Result> {
  record Arguments(
      @Doc("The older export's text. Give this or leftPath.") Optional<String> left,
      @Doc("The older export's file or folder, under the transfer root.") Optional<String> leftPath,
      @Doc("The newer export's text. Give this or rightPath.") Optional<String> right,
      @Doc("The newer export's file or folder, under the transfer root.")
          Optional<String> rightPath,
      @Doc(Exports.CHARSET) Optional<String> charset,
      @Doc("Changes to skip; nextOffset of the previous reply.") @Bounds(min = 0) @Default("0")
          int offset) {
    Arguments {
      Exports.requireOne("left", left, "leftPath", leftPath);
      Exports.requireOne("right", right, "rightPath", rightPath);
    }
  }

  record Result(
      Comparison.Verdict verdict,
      @Doc("The number of changes of each kind, over all pages.") Map<String, Long> counts,
      List<Difference> changes,
      @Doc("What limits or explains the verdict.") List<String> notes,
      @Doc("Present if more changes follow.") Optional<Integer> nextOffset) {}

  private final Exports exports;

  @Inject
  DiffXml(Exports exports) {
    this.exports = exports;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "tia_xml_diff",
        "Compare PLC exports or sources",
        "Says whether two exports, sources or folders are the same, ignoring timestamps, numbering and formatting, and locates each change of logic, interface, property or comment. Use it to review an edit. Needs no bridge.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    Comparison comparison = compare(arguments, call);
    Map<String, Long> counts =
        comparison.changes().stream()
            .collect(
                Collectors.groupingBy(
                    change -> change.kind().name().toLowerCase(Locale.ROOT),
                    TreeMap::new,
                    Collectors.counting()));
    // Three bytes a character, two sides, and room to spare.
    List<Difference> changes = comparison.shortened(call.replyBudget() / 10).changes();
    ReplyPage<Difference> page =
        ReplyPage.of(changes, arguments.offset(), call.sizeOf(comparison.notes()), call);
    return new Result(
        comparison.verdict(), counts, page.items(), comparison.notes(), page.nextOffset());
  }

  private Comparison compare(Arguments arguments, ToolCall call) {
    boolean folders =
        arguments.leftPath().filter(path -> exports.isFolder("leftPath", path, call)).isPresent();
    if (folders
        != arguments
            .rightPath()
            .filter(path -> exports.isFolder("rightPath", path, call))
            .isPresent()) {
      throw ToolException.invalidArgument(
          "leftPath and rightPath", "must both be files or both be folders");
    } else if (folders) {
      return exports
          .files("leftPath or rightPath", arguments.charset(), call)
          .diff(
              exports.list("leftPath", arguments.leftPath().orElseThrow(), call),
              exports.list("rightPath", arguments.rightPath().orElseThrow(), call));
    }
    SimaticMl left =
        exports.read(
            "left", arguments.left(), "leftPath", arguments.leftPath(), arguments.charset(), call);
    SimaticMl right =
        exports.read(
            "right",
            arguments.right(),
            "rightPath",
            arguments.rightPath(),
            arguments.charset(),
            call);
    call.checkpoint();
    return left.diff(right);
  }
}
