package io.github.opcuamcp.host.internal.app;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.host.internal.settings.OfferedPack;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** Prints what a pack's factory finds. */
public final class PackCheckup implements PackFactory.Checkup {
  private record Line(String verdict, String subject, String text) {}

  private static final String FAIL = "FAIL";
  private final List<Line> lines = new ArrayList<>();
  private String title;

  private PackCheckup(String title) {
    this.title = title;
  }

  /** False if a check failed. A pack without checks prints nothing. */
  public static boolean run(OfferedPack<?> pack, PrintStream out) {
    var checkup = new PackCheckup(pack.factory().profile());
    try {
      pack.doctor(checkup);
    } catch (RuntimeException | LinkageError e) {
      checkup.fail("checks", "They stopped: " + requireNonNullElse(e.getMessage(), e.toString()));
    }
    if (!checkup.lines.isEmpty()) {
      out.println(ApprovalRequest.visible(checkup.title));
    }
    int width =
        checkup.lines.stream().mapToInt(line -> line.subject().length()).reduce(13, Math::max);
    for (Line line : checkup.lines) {
      out.println(
          ApprovalRequest.visible(
              "  "
                  + Strings.padEnd(line.verdict(), 5, ' ')
                  + Strings.padEnd(line.subject(), width + 1, ' ')
                  + line.text()));
    }
    return checkup.lines.stream().noneMatch(line -> line.verdict().equals(FAIL));
  }

  @Override
  public void title(String text) {
    title = text;
  }

  @Override
  public void ok(String subject, String text) {
    lines.add(new Line("ok", subject, text));
  }

  @Override
  public void skip(String subject, String text) {
    lines.add(new Line("skip", subject, text));
  }

  @Override
  public void warn(String subject, String text) {
    lines.add(new Line("WARN", subject, text));
  }

  @Override
  public void fail(String subject, String text) {
    lines.add(new Line(FAIL, subject, text));
  }
}
