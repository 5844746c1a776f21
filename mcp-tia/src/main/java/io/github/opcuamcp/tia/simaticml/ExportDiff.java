package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.tia.simaticml.Alignment.Pair;
import io.github.opcuamcp.tia.simaticml.Difference.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Explains why two canonical forms differ. It never decides whether they do. */
final class ExportDiff {
  private final List<Difference> changes = new ArrayList<>();

  private ExportDiff() {}

  /** At least one change, for two unequal roots. */
  static List<Difference> between(Element left, Element right, boolean sameOptions) {
    var diff = new ExportDiff();
    diff.changes.addAll(
        values(
            "",
            Kind.FORMAT,
            Map.of("TIA Portal version", version(left)),
            Map.of("TIA Portal version", version(right))));
    diff.objects(content(left), content(right));
    if (diff.changes.isEmpty()) {
      boolean wording = TreeDiff.essence(left).equals(TreeDiff.essence(right));
      diff.changes.add(
          TreeDiff.first(
              "XML ", wording || !sameOptions ? Kind.FORMAT : Kind.PROPERTY, left, right));
    }
    return diff.changes;
  }

  private static String version(Element root) {
    return root.child("Engineering").attribute("version");
  }

  private static List<Element> content(Element root) {
    return root.children().stream().filter(child -> !child.is("Engineering")).toList();
  }

  /** One change for each key whose value differs. */
  static List<Difference> values(
      String prefix, Kind kind, Map<String, String> left, Map<String, String> right) {
    return Stream.concat(left.keySet().stream(), right.keySet().stream())
        .distinct()
        .filter(key -> !left.getOrDefault(key, "").equals(right.getOrDefault(key, "")))
        .map(
            key ->
                Difference.of(
                    prefix + key, kind, left.getOrDefault(key, ""), right.getOrDefault(key, "")))
        .toList();
  }

  private void objects(List<Element> left, List<Element> right) {
    boolean several = left.size() > 1 || right.size() > 1;
    List<String> before = left.stream().map(ExportDiff::title).toList();
    List<String> after = right.stream().map(ExportDiff::title).toList();
    for (Pair pair :
        Alignment.of(
            before,
            after,
            false,
            (l, r) -> Outline.isObject(left.get(l)) && Outline.isObject(right.get(r)) ? 1 : 0)) {
      if (pair.left() == Alignment.NONE) {
        changes.add(Difference.of("object", Kind.LOGIC, "", after.get(pair.right())));
      } else if (pair.right() == Alignment.NONE) {
        changes.add(Difference.of("object", Kind.LOGIC, before.get(pair.left()), ""));
      } else if (!left.get(pair.left()).equals(right.get(pair.right()))) {
        object(
            several ? after.get(pair.right()) + ": " : "",
            Outline.of(left.get(pair.left())),
            Outline.of(right.get(pair.right())));
      }
    }
  }

  private static String title(Element object) {
    return Outline.isObject(object)
        ? Outline.kindOf(object) + " " + Texts.quoted(object.property("Name"))
        : Vocabulary.mark(object);
  }

  private void object(String prefix, Outline left, Outline right) {
    changes.addAll(
        values(prefix, Kind.PROPERTY, Map.of("kind", left.kind()), Map.of("kind", right.kind())));
    changes.addAll(
        values(prefix + "property ", Kind.PROPERTY, left.properties(), right.properties()));
    changes.addAll(values(prefix, Kind.COMMENT, left.texts(), right.texts()));
    declarations(prefix, "", left.declarations(), right.declarations());
    changes.addAll(NetworkDiff.between(prefix, left.networks(), right.networks()));
    // What we cannot read may well be logic.
    changes.addAll(
        values(
            prefix,
            Kind.LOGIC,
            Map.of(Declaration.UNRENDERED, loose(left)),
            Map.of(Declaration.UNRENDERED, loose(right))));
  }

  private static String loose(Outline object) {
    return object.lines().stream().map(Line::text).collect(joining("\n"));
  }

  private void declarations(
      String prefix, String parent, List<Declaration> left, List<Declaration> right) {
    for (Pair pair :
        Alignment.of(
            names(left), names(right), true, (l, r) -> renameLikeness(left.get(l), right.get(r)))) {
      Declaration named =
          pair.right() == Alignment.NONE ? left.get(pair.left()) : right.get(pair.right());
      String path =
          named.isSection() && named.name().equals("None")
              ? parent
              : parent
                  + (parent.isEmpty() || named.noun().equals(Declaration.ELEMENT) ? "" : ".")
                  + named.shownName();
      String location = prefix + named.noun() + " " + (path.isEmpty() ? named.name() : path);
      if (pair.left() == Alignment.NONE || pair.right() == Alignment.NONE) {
        String text = Listing.ofDeclaration(named);
        if (!text.isEmpty()) {
          changes.add(
              Difference.of(
                  location,
                  isOnlyComment(named) ? Kind.COMMENT : Kind.INTERFACE,
                  pair.left() == Alignment.NONE ? "" : text,
                  pair.left() == Alignment.NONE ? text : ""));
        }
        continue;
      }
      Declaration before = left.get(pair.left());
      if (pair.moved()) {
        changes.add(
            Difference.of(
                location + ": position",
                Kind.INTERFACE,
                Integer.toString(pair.left() + 1),
                Integer.toString(pair.right() + 1)));
      }
      if (!before.equals(named)) {
        declaration(location, before, named);
        declarations(prefix, path, before.children(), named.children());
      }
    }
  }

  /** An array element is listed as soon as it has a comment. */
  private static boolean isOnlyComment(Declaration declaration) {
    return declaration.noun().equals(Declaration.ELEMENT)
        && declaration.facts().isEmpty()
        && declaration.children().isEmpty();
  }

  private static List<String> names(List<Declaration> declarations) {
    return declarations.stream()
        .map(declaration -> declaration.noun() + " " + declaration.name())
        .toList();
  }

  /** A new name in an old one's place, with its type and address, is a rename. */
  private static double renameLikeness(Declaration left, Declaration right) {
    boolean renamed =
        left.noun().equals(right.noun())
            && !left.fact(Declaration.TYPE).isEmpty()
            && Stream.of(Declaration.TYPE, Declaration.ADDRESS)
                .allMatch(key -> left.fact(key).equals(right.fact(key)));
    return renamed ? 1 : 0;
  }

  private void declaration(String location, Declaration left, Declaration right) {
    if (!left.name().equals(right.name())) {
      changes.add(Difference.of(location + ": name", Kind.INTERFACE, left.name(), right.name()));
    }
    for (Difference fact : values("", Kind.INTERFACE, left.facts(), right.facts())) {
      changes.add(
          Difference.of(
              location + ": " + fact.location(),
              Kind.INTERFACE,
              left.fact(fact.location()),
              right.fact(fact.location())));
    }
    if (!left.comment().equals(right.comment())) {
      changes.add(
          Difference.of(location + ": comment", Kind.COMMENT, left.comment(), right.comment()));
    }
  }
}
