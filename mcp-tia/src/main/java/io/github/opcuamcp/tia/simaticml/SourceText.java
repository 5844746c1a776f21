package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns tokens back into source: SCL, STL, GRAPH actions, and the operands of every language. */
final class SourceText {

  private static final Pattern KEYWORD_REF = Pattern.compile("(?i)\\bREF\\b");

  private final List<Line> lines = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder code = new StringBuilder();
  // STL can have a // comment before or within its statement, where it would hide the rest.
  private final StringBuilder trailingComment = new StringBuilder();
  private final boolean withComments;
  private boolean inRegionName;

  private SourceText(boolean withComments) {
    this.withComments = withComments;
  }

  /** The lines of a StructuredText, StatementList or Action. */
  static List<Line> lines(Element source) {
    var writer = new SourceText(true);
    writer.writeChildren(source, "");
    if (!writer.text.isEmpty() || !writer.trailingComment.isEmpty()) {
      writer.endLine();
    }
    return writer.lines;
  }

  /** An Access or Instance on one line, without its comments. */
  static String operand(Element access) {
    var writer = new SourceText(false);
    writer.write(access, "");
    writer.endLine();
    return writer.lines.stream().map(Line::text).collect(joining(" "));
  }

  private void writeChildren(Element parent, String scope) {
    parent.children().forEach(child -> write(child, scope));
  }

  private void write(Element element, String scope) {
    if (element.isInformative() && !scope.equals("Address")) {
      return;
    }
    String own = element.attribute("Scope").isEmpty() ? scope : element.attribute("Scope");
    switch (element.name()) {
      case "Token" -> {
        code(element.attribute("Text"));
        inRegionName = element.attribute("Text").toUpperCase(Locale.ROOT).endsWith("REGION");
        writeChildren(element, scope);
      }
      case "Blank" -> text.append(" ".repeat(count(element)));
      case "NewLine" -> IntStream.range(0, count(element)).forEach(i -> endLine());
      case "Text" -> append(element.text(), !inRegionName);
      case "LineComment" -> lineComment(element);
      case "Comment" -> comment("(/*" + Texts.of(element) + "*/)");
      case "Access" -> {
        code(
            element.children().isEmpty()
                ? "???"
                : ""); // As the editor shows an operand that is missing.
        writeChildren(element, own);
      }
      case "Expression", "NamelessParameter" -> writeChildren(element, own);
      case "Symbol", "Instance" -> symbol(element, own);
      case "Constant" -> code(Operands.constant(element, own, false));
      case "Address" -> {
        code(Operands.address(element) + Operands.typeOf(element));
        writeChildren(element, "");
      }
      case "Reference" -> reference(element);
      case "Indirect" -> {
        code(Operands.indirect(element));
        commentsIn(element.children());
      }
      case "AbsoluteOffset" -> code(Texts.settings(element.attributes()));
      case "Statusword" -> code(element.attribute("Combination"));
      case "DataType" -> code(element.text());
      case "Label", "PredefinedVariable", "Parameter" -> {
        code(Texts.name(element.attribute("Name")));
        writeChildren(element, "");
      }
      case "LabelDeclaration" -> {
        writeChildren(element, "");
        code(element.has("Token") ? "" : ": ");
      }
      case "CallInfo", "Instruction" -> call(element);
      case "TemplateValue" ->
          code(Texts.settings(Map.of(element.attribute("Name"), element.text())));
      case "StlStatement" -> {
        writeChildren(element, "");
        endLine();
      }
      case "StlToken" -> {
        String mnemonic = Mnemonics.of(element.attribute("Text"));
        code(mnemonic.isEmpty() ? "" : mnemonic + " ");
        writeChildren(element, "");
      }
      case "BooleanAttribute" -> {
        if (!element.attribute("Name").startsWith("Has")) { // HasQuotes and HasHash are spelling.
          code(Texts.settings(Map.of(element.attribute("Name"), element.text())));
        }
      }
      default -> code(Vocabulary.MARK + " " + element.name() + ">>");
    }
  }

  /** REF(x). SCL may spell out the keyword and the brackets as tokens; the others never do. */
  private void reference(Element reference) {
    boolean spelled =
        Stream.of(
                reference.child("Token").attribute("Text"),
                text.substring(Math.max(0, text.length() - 4)))
            .anyMatch(near -> KEYWORD_REF.matcher(near).find());
    code(spelled ? "" : "REF");
    code(reference.has("Token") ? "" : "(");
    writeChildren(reference, "");
    code(reference.has("Token") ? "" : ")");
  }

  private static int count(Element layout) {
    return layout.attribute("Num").isEmpty() ? 1 : Integer.parseInt(layout.attribute("Num"));
  }

  private void lineComment(Element comment) {
    var body = new StringBuilder();
    for (Element part : comment.children()) {
      body.append(
          part.is("NewLine")
              ? "\n".repeat(count(part))
              : part.is("Blank") ? " ".repeat(count(part)) : part.text());
    }
    if (comment.attribute("Inserted").equals("true")) {
      comment("(*" + body + (comment.attribute("NoClosingBracket").equals("true") ? "" : "*)"));
    } else if (withComments) {
      trailingComment.append("//").append(body.toString().replace("\n", "\n//"));
    }
  }

  /** SCL spells out its dots and brackets as tokens; the other languages leave them to us. */
  private void symbol(Element symbol, String scope) {
    Element previous = Element.ABSENT;
    for (Element part : symbol.children()) {
      if (!part.is("Component")) {
        write(part, "");
      } else {
        String name = part.attribute("Name");
        if (previous.is("Component")) {
          code(".");
        }
        code(
            previous.exists()
                ? Texts.name(name)
                : scope.startsWith("Local") ? "#" + Texts.name(name) : Texts.quoted(name));
        modifiers(part);
      }
      previous = isComment(part) ? previous : part;
    }
  }

  private static boolean isComment(Element element) {
    return element.is("LineComment") || element.is("Comment");
  }

  /** The comments of operands that were written without them. */
  private void commentsIn(List<Element> operands) {
    operands.forEach(
        operand ->
            operand.walk(
                part -> {
                  if (isComment(part)) {
                    write(part, "");
                  }
                }));
  }

  private void modifiers(Element component) {
    if (component.has("Token")) {
      writeChildren(component, "");
    } else {
      code(component.attribute("AccessModifier").startsWith("Reference") ? "^" : "");
      List<String> indexes = component.children("Access").stream().map(SourceText::index).toList();
      code(indexes.isEmpty() ? "" : "[" + String.join(", ", indexes) + "]");
      commentsIn(component.children("Access"));
      component.children().stream()
          .filter(child -> !child.is("Access"))
          .forEach(child -> write(child, ""));
    }
    String slice = component.attribute("SliceAccessModifier");
    code(slice.isEmpty() || slice.equals("undef") ? "" : ".%" + slice.toUpperCase(Locale.ROOT));
    String simple = component.attribute("SimpleAccessModifier");
    code(simple.isEmpty() || simple.equals("None") ? "" : ":" + simple.replace("Periphery", "P"));
  }

  private static String index(Element access) {
    return access.has("Constant")
        ? Operands.constant(access.child("Constant"), access.attribute("Scope"), true)
        : operand(access);
  }

  private void call(Element call) {
    String name = call.attribute("Name");
    String callee = call.is("CallInfo") && !name.isEmpty() ? Texts.quoted(name) : name;
    if (call.has("Token")) {
      code(call.has("Instance") || name.isEmpty() ? "" : callee);
      for (Element child : call.children()) {
        write(child, "");
        code(child.is("Instance") && call.is("Instruction") && !name.isEmpty() ? "." + name : "");
      }
      return;
    }
    // STL has no tokens here: CALL "Block", "Instance", then one parameter to a line.
    code(
        callee
            + (call.attribute("Version").isEmpty()
                ? ""
                : " {Version=" + call.attribute("Version") + "}"));
    for (Element child : call.children()) {
      if (child.is("Parameter") && !child.isInformative()) {
        endLine();
        text.append("  ");
        code(Texts.name(child.attribute("Name")) + " := ");
        writeChildren(child, "");
      } else if (!child.isInformative()) {
        // A multi-instance is called by its own name alone.
        code(
            (child.is("Instance") && !name.isEmpty()) || child.is("NamelessParameter") ? ", " : "");
        write(child, "");
      }
    }
  }

  private void code(String piece) {
    append(piece, true);
  }

  private void comment(String piece) {
    if (withComments) {
      append(piece, false);
    }
  }

  private void append(String piece, boolean isCode) {
    int start = 0;
    while (true) {
      int end = piece.indexOf('\n', start);
      String row = piece.substring(start, end < 0 ? piece.length() : end);
      text.append(row);
      if (isCode && !row.isBlank()) {
        code.append(code.isEmpty() ? "" : " ").append(row.strip());
      }
      if (end < 0) {
        return;
      }
      endLine();
      start = end + 1;
    }
  }

  private void endLine() {
    boolean touches = !text.isEmpty() && text.charAt(text.length() - 1) != ' ';
    text.append(touches ? " " : "").append(trailingComment);
    trailingComment.setLength(0);
    lines.add(
        Line.of(text.toString().stripTrailing(), code.toString(), "line " + (lines.size() + 1)));
    text.setLength(0);
    code.setLength(0);
    inRegionName = false;
  }
}
