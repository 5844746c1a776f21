package io.github.opcuamcp.history;

import io.github.opcuamcp.core.tool.Prompt;
import java.util.List;
import java.util.Optional;

/** Tasks that chain the history tools. */
final class HistoryPrompts {
  static final Prompt SHIFT_REPORT =
      new Prompt(
          "shift_report",
          "Shift report",
          "What a line or machine did during a shift: run time, stops, excursions and alarms.",
          List.of(
              new Prompt.Argument(
                  "equipment", "The line or machine, such as line 2.", Optional.empty()),
              new Prompt.Argument(
                  "period",
                  "The shift, such as last night from 22:00 to 06:00.",
                  Optional.of("the last 8 hours"))),
          """
          Write a shift report on {equipment} for {period}. Change nothing in the plant.
          1. Call get_server_status for the server's clock and the history that it offers. Turn the period into start_time and end_time with a zone; ask me if the zone is unclear.
          2. Find the equipment's state variable and its main process values with FindNodes.
          3. Call summarize_history on the state for run time and stops, and on each process value. Take low and high from me or from the equipment's own limits; do not invent any.
          4. Call read_event_history for the period, and match its alarms to the stops and excursions.
          5. Call plot_history for any value that left its limits.
          Lead with what the next shift must know. Then give the time in each state, each stop with its likely cause, and each excursion with its peak and unit. Name every gap in the data, and every reply whose completeness was not complete.
          """);

  static final Prompt WHY_IS_THIS_VALUE_OFF =
      new Prompt(
          "why_is_this_value_off",
          "Why is this value off?",
          "Finds when a value left its usual range, and what else happened then.",
          List.of(
              new Prompt.Argument(
                  "variable",
                  "Its name or NodeId, such as line 2 oven temperature.",
                  Optional.empty()),
              new Prompt.Argument(
                  "period", "How far to look back.", Optional.of("the last 24 hours"))),
          """
          Find out why {variable} is off, looking at {period}. Change nothing in the plant.
          1. Find it with FindNodes and read it with ReadValue. A status that is not Good, or an old timestamp, points to the sensor or its connection rather than the process.
          2. Call summarize_history for the period and for the same length of time before it, to learn what is usual. Repeat with low and high to find when the deviation began.
          3. Call summarize_history around that time on its neighbours: the setpoint, the machine's state, doors and valves.
          4. Call read_event_history for the same window, and plot_history with the variable and the neighbours that moved.
          Say when it began, how large it is, and what changed first. Keep what the data shows apart from what you infer, and suggest what a person should check. If the server keeps no history, say so and observe the variable with WatchValues.
          """);

  private HistoryPrompts() {}
}
