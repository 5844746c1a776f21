package io.github.opcuamcp.tia.internal.bridge.spec;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.tia.internal.paging.ReplyPage;
import java.util.List;
import java.util.Optional;

final class ValidateSpec implements Tool<ValidateSpec.Arguments, ValidateSpec.Result> {
  record Arguments(
      @Doc(SpecTools.SPEC_DOC) ObjectNode spec,
      @Doc("Violations to skip; nextOffset of the previous reply.") @Bounds(min = 0) @Default("0")
          int offset) {}

  record Result(
      boolean valid,
      @Doc("Errors first.") List<Violation> violations,
      @Doc("Present if more violations follow.") Optional<Integer> nextOffset) {}

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "tia_spec_validate",
        "Validate a project spec",
        "Checks a project spec's shape, names, hardware limits, network and safety rules, with a JSON path for each violation. Use it before tia_spec_plan. Needs no bridge.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    Validation validation = Validation.of(arguments.spec());
    ReplyPage<Violation> page = ReplyPage.of(validation.violations(), arguments.offset(), 0, call);
    return new Result(validation.valid(), page.items(), page.nextOffset());
  }
}
