package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.tia.simaticml.Difference.Kind;
import java.util.List;
import java.util.regex.Pattern;

/** Sets apart the differences that only come from comparing a source with SimaticML. */
final class MixedFormats {
  static final String NOTE =
      "One side is source text and the other SimaticML. What only one form records, such as instruction versions, counts as format.";

  private static final Pattern UNRECORDED =
      Pattern.compile("(Version|Card|SetPoint)=[^,}]*|[{},\\s]");

  private MixedFormats() {}

  static List<Difference> sorted(List<Difference> changes) {
    // The trees of the two forms never match. Their texts were compared, which leave nothing out.
    List<Difference> shown =
        changes.stream()
            .filter(change -> !change.location().matches("(?s).*network [0-9]+: XML .*"))
            .toList();
    return shown.isEmpty()
        ? List.of(new Difference("form of the file", Kind.FORMAT, "one form", "the other"))
        : shown.stream()
            .map(
                change ->
                    isFormat(change)
                        ? new Difference(
                            change.location(), Kind.FORMAT, change.before(), change.after())
                        : change)
            .toList();
  }

  private static boolean isFormat(Difference change) {
    String before = change.before();
    String after = change.after();
    if (change.location().matches("(?s).*: (Version|SetPoint)")) {
      return true;
    } else if (before == null || after == null) {
      // SimaticML repeats the members of a type wherever it is used, as a section within a member.
      return change.kind() == Kind.PROPERTY
          || change.location().matches("(?s)(.*: )?section \\w+\\..*");
    }
    return change.kind() == Kind.LOGIC
        && !before.contains("'")
        && UNRECORDED
            .matcher(before)
            .replaceAll("")
            .equals(UNRECORDED.matcher(after).replaceAll(""));
  }
}
