package io.github.opcuamcp.tia.simaticml;

import com.google.common.collect.Sets;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.simaticml.Difference.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares two folders. Objects are paired by name, so one that moved to another file is no change.
 */
final class FolderDiff {
  private final ProgramFiles files;
  private final List<Difference> changes = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** Only the digest is kept, so that the folders need not fit in memory. */
  private record Found(String title, String path, int index, String digest) {}

  private FolderDiff(ProgramFiles files) {
    this.files = files;
  }

  static Comparison between(List<String> left, List<String> right, ProgramFiles files) {
    var diff = new FolderDiff(files);
    Map<String, Found> before = diff.index(left);
    Map<String, Found> after = diff.index(right);
    for (String key : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
      diff.compare(before.get(key), after.get(key));
    }
    return new Comparison(
        diff.changes.isEmpty() ? Comparison.Verdict.EQUAL : Comparison.Verdict.DIFFERENT,
        diff.changes,
        List.copyOf(diff.notes));
  }

  private Map<String, Found> index(List<String> paths) {
    Map<String, Found> found = new HashMap<>();
    for (String path : paths) {
      try {
        List<SimaticMl> objects = files.readIfAny(path).map(SimaticMl::objects).orElse(List.of());
        for (int i = 0; i < objects.size(); i++) {
          SimaticMl object = objects.get(i);
          object.hiddenCode().ifPresent(notes::add);
          String title = object.kind() + " " + Texts.quoted(object.name());
          String key = Names.key(title);
          while (found.putIfAbsent(key, new Found(title, path, i, object.normalizedSha256()))
              != null) {
            notes.add(
                "Several files hold " + title + ". They are paired in the order of their paths.");
            key += "'";
          }
        }
      } catch (ToolException e) {
        if (!Exports.isAboutOneFile(e)) {
          throw e;
        }
        // The folders must not pass for equal while a file of theirs was not compared.
        changes.add(
            Difference.of(
                "unreadable file", Kind.LOGIC, "not compared", String.valueOf(e.getMessage())));
        notes.add("Some files could not be read. Their objects may be listed as added or removed.");
      }
    }
    return found;
  }

  private void compare(@Nullable Found left, @Nullable Found right) {
    if (left == null || right == null) {
      changes.add(Difference.of("object", Kind.LOGIC, describe(left), describe(right)));
    } else if (!left.digest().equals(right.digest())) {
      Comparison comparison = load(left).diff(load(right));
      notes.addAll(comparison.notes());
      comparison
          .changes()
          .forEach(
              change ->
                  changes.add(
                      new Difference(
                          right.title() + ": " + change.location(),
                          change.kind(),
                          change.before(),
                          change.after())));
    }
  }

  private static String describe(@Nullable Found object) {
    return object == null ? "" : object.title() + " in " + object.path();
  }

  private SimaticMl load(Found object) {
    return files.read(object.path()).objects().get(object.index());
  }
}
