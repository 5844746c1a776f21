package io.github.opcuamcp.gms.internal.system;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.tool.Prompt;
import java.util.List;
import java.util.Optional;

/** Binds the tools of this package. */
public final class SystemTools {
  private SystemTools() {}

  public static void bind(ToolBinder tools) {
    tools.tool(ListSystems.class).tool(ReadSystem.class);
    tools.prompt(
        new Prompt(
            "is_this_gauge_fit_for_use",
            "Is this gauge fit for use?",
            "Checks a measuring machine's calibration, probes, alarms and recent results, and gives a verdict with its evidence.",
            List.of(
                new Prompt.Argument(
                    "system",
                    "The measuring machine's name or NodeId; omit for all.",
                    Optional.of("every measuring system on the server"))),
            """
        Decide whether this is fit for measuring now: {system}. Only read; change and acknowledge nothing.

        1. Find it with gms_list_systems.
        2. gms_read_system, section Calibration: is it calibrated, and does predictedTime (when calibration is due) lie after the samples' server timestamps?
        3. gms_read_system, section Equipment, with brief true: for each sensor, check isQualifiedStatus, locked and its life entries. Qualified counts the hours left, so zero or less means expired. Section System shows which sensors are active.
        4. gms_observe, kind Conditions: which alarms are retained?
        5. gms_analyze_results, with query for the job that section Production names, or with from for the last shift: is any characteristic unstable or out of tolerance? A drift can come from production as well as from the gauge.

        Answer "fit", "not fit" or "cannot tell", then give the evidence with its values and units, and what to do next. An absent variable, a Bad status or a tool that failed is missing evidence, never a pass. This check does not replace a measurement system analysis."""));
  }
}
