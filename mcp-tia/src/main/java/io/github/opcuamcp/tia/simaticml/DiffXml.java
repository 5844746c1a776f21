package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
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
      @Doc("The older export's file, under the transfer root.") Optional<String> leftPath,
      @Doc("The newer export's text. Give this or rightPath.") Optional<String> right,
      @Doc("The newer export's file, under the transfer root.") Optional<String> rightPath,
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
        "Compare two SimaticML exports",
        "Says whether two exports are the same, ignoring timestamps, numbering and formatting, and locates each change of logic, interface, property or comment. Use it to review an edit. Needs no bridge.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    SimaticMl left = exports.read("left", arguments.left(), "leftPath", arguments.leftPath(), call);
    SimaticMl right =
        exports.read("right", arguments.right(), "rightPath", arguments.rightPath(), call);
    call.checkpoint();
    Comparison comparison = left.diff(right);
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
}
