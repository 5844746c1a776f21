package io.github.opcuamcp.tia.simaticml;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.tia.simaticml.Usage.Access;
import io.github.opcuamcp.tia.simaticml.Wiring.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what one block reads, writes, calls and declares, in every language. */
final class UsageFinder {
  private static final Pattern NAMED_TYPE = Pattern.compile("\"([^\"]+)\"$");
  private static final Pattern ACTION_OPERAND =
      Pattern.compile(
          "'[^']*+'|(CALL\\s++|=>\\s*+)?(?<!\\w)((?:#?\"[^\"]++\"|#\\w++)(?:\\.(?:\"[^\"]++\"|\\w++))*+)");
  private static final Pattern ACTION_NAME = Pattern.compile("#?\"[^\"]+\"|#?\\w+");
  private static final Set<String> LAYOUT = Set.of("Blank", "NewLine", "LineComment", "Comment");
  private static final Set<String> STL_WRITES =
      Set.of(
          "Assign",
          "S",
          "R",
          "T",
          "TAR1",
          "TAR2",
          "OnDelay",
          "OffDelay",
          "Pulse",
          "Extend",
          "Retentive",
          "CU",
          "CD");

  private final List<Usage> found = new ArrayList<>();
  private final Map<String, String> typeOfLocal = new HashMap<>();
  private final Map<String, String> instructionOfLocal = new HashMap<>();
  private int network;

  private UsageFinder() {}

  static List<Usage> in(Outline block) {
    var finder = new UsageFinder();
    String instanceOf = block.properties().getOrDefault("InstanceOfName", "");
    if (instanceOf.isEmpty()) {
      block.declarations().forEach(finder::declaration);
    } else {
      finder.addBlock(instanceOf, Access.DECLARE);
    }
    for (Element unit : block.networks()) {
      finder.network++;
      finder.visit(unit.child("AttributeList"));
    }
    return finder.found;
  }

  private void declaration(Declaration declaration) {
    Matcher type = NAMED_TYPE.matcher(declaration.fact(Declaration.TYPE));
    if (type.find()) {
      typeOfLocal.putIfAbsent(declaration.name().toLowerCase(Locale.ROOT), type.group(1));
      addBlock(type.group(1), Access.DECLARE);
    } else {
      String builtIn = declaration.fact(Declaration.TYPE);
      if (Instructions.writesThroughInput(builtIn)) {
        instructionOfLocal.putIfAbsent(declaration.name().toLowerCase(Locale.ROOT), builtIn);
      }
      declaration.children().forEach(this::declaration);
    }
  }

  private void visit(Element element) {
    switch (element.name()) {
      case "FlgNet" -> ladder(new Wiring(element));
      case "CallInfo", "Instruction" -> call(element, element.child("Instance"));
      case "Action" -> action(element);
      case "StlStatement" -> {
        String token = element.child("StlToken").attribute("Text");
        Access access =
            STL_WRITES.contains(token)
                ? Access.WRITE
                : token.equals("Rise") || token.equals("Fall") ? Access.READ_WRITE : Access.READ;
        element.children("Access").forEach(operand -> operand(operand, access, "", ""));
      }
      default -> tokens(element);
    }
  }

  /** In source, what stands before an assignment is written. */
  private void tokens(Element parent) {
    List<Element> tokens =
        parent.children().stream().filter(child -> !LAYOUT.contains(child.name())).toList();
    for (int i = 0; i < tokens.size(); i++) {
      if (!tokens.get(i).is("Access")) {
        visit(tokens.get(i));
        continue;
      }
      int called = callOn(tokens, i);
      if (called > i) {
        call(
            tokens.get(called).children().stream()
                .filter(UsageFinder::isCall)
                .findFirst()
                .orElseThrow(),
            tokens.get(i));
        i = called;
        continue;
      }
      Access access =
          switch (i + 1 < tokens.size() ? tokens.get(i + 1).attribute("Text").strip() : "") {
            case ":=", "?=" -> Access.WRITE;
            case "+=", "-=", "*=", "/=" -> Access.READ_WRITE;
            default -> Access.READ;
          };
      operand(tokens.get(i), access, "", "");
    }
  }

  private static boolean isCall(Element element) {
    return element.is("Instruction") || element.is("CallInfo");
  }

  /**
   * SCL puts an instance before its call, as in {@code #timer(...)} and {@code "DB".TON(...)}. This
   * gives the index of the call whose instance is at {@code at}, or else {@code at}.
   */
  private static int callOn(List<Element> tokens, int at) {
    int next =
        at + 1 < tokens.size() && tokens.get(at + 1).attribute("Text").equals(".")
            ? at + 2
            : at + 1;
    boolean called =
        tokens.get(at).has("Symbol")
            && next < tokens.size()
            && tokens.get(next).children().stream()
                .anyMatch(child -> isCall(child) && !child.has("Instance"));
    return called ? next : at;
  }

  private void call(Element call, Element instance) {
    String callee = callee(call, instance);
    for (Element parameter : call.children()) {
      if (!parameter.is("Instance")) {
        boolean output =
            parameter.children("Token").stream()
                .anyMatch(token -> token.attribute("Text").strip().equals("=>"));
        Access access = output ? Access.WRITE : bySection(parameter.attribute("Section"));
        parameter
            .children("Access")
            .forEach(operand -> operand(operand, access, callee, parameter.attribute("Name")));
      }
    }
  }

  private static Access bySection(String section) {
    return switch (section) {
      case "Output", "Return" -> Access.WRITE;
      case "InOut" -> Access.READ_WRITE;
      default -> Access.READ;
    };
  }

  /**
   * Records a call and its instance, and gives the name under which its pins are known. SCL names
   * only the instance, and names an FC as one.
   */
  private String callee(Element call, Element instance) {
    Element symbol = instance.is("Access") ? instance.child("Symbol") : instance;
    List<Element> components = symbol.children("Component");
    String name = call.attribute("Name");
    boolean isBlock = call.is("CallInfo");
    boolean namesFunction = name.isEmpty() && call.attribute("BlockType").equals("FC");
    if (name.isEmpty() && !components.isEmpty()) {
      String last = components.get(components.size() - 1).attribute("Name");
      name =
          prefix(instance).isEmpty()
              ? components.size() == 1 ? last : ""
              : (isBlock ? typeOfLocal : instructionOfLocal)
                  .getOrDefault(last.toLowerCase(Locale.ROOT), "");
    }
    if (isBlock && !name.isEmpty()) {
      addBlock(name, Access.CALL);
    }
    if (!namesFunction) {
      symbol(instance, symbol, Access.READ_WRITE, "", "");
    }
    return name;
  }

  private void ladder(Wiring wiring) {
    for (Part part : wiring.parts()) {
      String callee = callee(part.callee(), part.callee().child("Instance"));
      Map<String, String> sections = new HashMap<>();
      part.callee()
          .children("Parameter")
          .forEach(
              parameter ->
                  sections.put(parameter.attribute("Name"), parameter.attribute("Section")));
      part.inputs.forEach(
          (pin, end) -> {
            if (end.is("IdentCon")) {
              operand(
                  wiring.operand(end),
                  part.isCall()
                      ? bySection(sections.getOrDefault(pin, ""))
                      : byPin(part.name(), pin),
                  callee,
                  pin);
            }
          });
      part.outputs.values().stream()
          .flatMap(List::stream)
          .filter(end -> end.is("IdentCon"))
          .forEach(end -> operand(wiring.operand(end), Access.WRITE, "", ""));
    }
    wiring.unwiredOperands().forEach(operand -> operand(operand, Access.READ, "", ""));
  }

  /** The wire of an operand above a coil runs towards the coil, although the coil writes it. */
  private static Access byPin(String part, String pin) {
    return switch (pin) {
      case "bit", "timer", "counter" -> Access.READ_WRITE;
      case "operand" ->
          part.endsWith("Coil") || part.endsWith("Bitfield")
              ? Access.WRITE
              : Set.of("Sr", "Rs", "Inc", "Dec").contains(part) || part.startsWith("Coil")
                  ? Access.READ_WRITE
                  : Access.READ;
      default -> Access.READ;
    };
  }

  /** GRAPH keeps an action as plain text, whose first operand is what it acts on. */
  private void action(Element action) {
    String text = SourceText.lines(action).stream().map(Line::text).collect(joining("\n"));
    Matcher matcher = ACTION_OPERAND.matcher(text);
    boolean first = true;
    while (matcher.find()) {
      if (matcher.group(2) != null) {
        String lead = requireNonNullElse(matcher.group(1), "");
        List<String> path =
            ACTION_NAME
                .matcher(matcher.group(2))
                .results()
                .map(name -> name.group().replace("\"", ""))
                .toList();
        found.add(
            new Usage(
                path,
                matcher.group(2),
                lead.startsWith("CALL")
                    ? Access.CALL
                    : first || !lead.isEmpty() ? Access.WRITE : Access.READ,
                network,
                "",
                ""));
        first = false;
      }
    }
  }

  private void operand(Element access, Access how, String callee, String pin) {
    for (Element content : access.children()) {
      if (content.is("Symbol")) {
        symbol(access, content, how, callee, pin);
      } else if (content.is("Address")) {
        String address = Operands.address(content);
        found.add(new Usage(List.of(address), address, how, network, callee, pin));
      } else if (content.is("Constant") && !content.attribute("Name").isEmpty()) {
        found.add(
            new Usage(
                List.of(prefix(access) + content.attribute("Name")),
                SourceText.operand(access),
                Access.READ,
                network,
                "",
                ""));
      } else {
        visit(content);
      }
    }
  }

  private void symbol(Element scoped, Element symbol, Access how, String callee, String pin) {
    List<String> path = new ArrayList<>();
    symbol
        .children("Component")
        .forEach(
            component ->
                path.add((path.isEmpty() ? prefix(scoped) : "") + component.attribute("Name")));
    if (!path.isEmpty()) {
      found.add(new Usage(path, SourceText.operand(scoped), how, network, callee, pin));
    }
    tokens(symbol); // Array indexes are read.
  }

  private static String prefix(Element scoped) {
    return scoped.attribute("Scope").startsWith("Local") ? "#" : "";
  }

  private void addBlock(String name, Access access) {
    found.add(new Usage(List.of(name), Texts.quoted(name), access, network, "", ""));
  }
}
