package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Renumbers the UIds of one network in order of first appearance, and checks its references.
 * Dropping them instead would make two differently wired networks equal.
 */
final class UidScope {
  // Every network counts through these.
  private static final List<String> NUMBERS =
      IntStream.range(0, 256).mapToObj(Integer::toString).toList();

  private static final class Uid {
    final String number;
    @Nullable String definedBy;
    boolean isPart;

    Uid(int number) {
      this.number = number < NUMBERS.size() ? NUMBERS.get(number) : Integer.toString(number);
    }
  }

  private record Use(String element, String written, Uid uid, int line) {}

  private final Map<String, Uid> known = new HashMap<>();
  private final List<Use> unchecked = new ArrayList<>();

  /** Returns the canonical number. The line is asked for only when it may be needed. */
  String renumber(String element, String parent, String written, IntSupplier line) {
    Uid uid = known.get(written);
    if (uid == null) {
      uid = new Uid(known.size() + 1);
      known.put(written, uid);
    }
    if (isReference(element)) {
      if (!fits(element, uid)) {
        unchecked.add(new Use(element, written, uid, line.getAsInt()));
      }
    } else if (uid.definedBy != null) {
      throw broken(
          "defines UId " + Json.excerpt(written) + " twice in one network", line.getAsInt());
    } else {
      uid.definedBy = element;
      uid.isPart = parent.equals("Parts");
    }
    return uid.number;
  }

  static boolean isReference(String element) {
    return element.equals("IdentCon") || element.equals("NameCon");
  }

  private static boolean fits(String reference, Uid uid) {
    return uid.isPart && reference.equals("IdentCon") == "Access".equals(uid.definedBy);
  }

  void close() {
    for (Use use : unchecked) {
      if (!fits(use.element(), use.uid())) {
        throw broken(
            "has a dangling UId: "
                + use.element()
                + " points at "
                + Json.excerpt(use.written())
                + ", which is no "
                + (use.element().equals("IdentCon") ? "operand" : "part or call")
                + " of its network",
            use.line());
      }
    }
  }

  static Unreadable broken(String problem, int line) {
    return Unreadable.invalid(
        problem + " (line " + line + ")",
        "The wiring is broken, perhaps by a merge. Export the block again.");
  }
}
