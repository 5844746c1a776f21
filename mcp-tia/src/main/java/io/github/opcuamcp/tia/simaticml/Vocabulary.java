package io.github.opcuamcp.tia.simaticml;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the renderers understand. They may pass over anything else, because this table finds it
 * again and has it marked, so that nothing is left out unseen.
 */
final class Vocabulary {
  static final String MARK = "<<unrendered";

  private record Known(Set<String> attributes, Set<String> children) {}

  private static final String ANY = "*";
  private static final String TEXT = "#text";
  private static final String LAYOUT = " Token Blank NewLine LineComment Comment";
  private static final String CALL = " Instance Parameter NamelessParameter TemplateValue" + LAYOUT;

  // element | attributes | children. UId, xmlns and Informative are known everywhere.
  private static final Map<String, Known> TABLE =
      table(
          "NetworkSource||FlgNet StructuredText StatementList Graph",
          "FlgNet||Labels Parts Wires",
          "Labels||LabelDeclaration",
          "LabelDeclaration||Label" + LAYOUT,
          "Label|Name|BooleanAttribute" + LAYOUT,
          "Parts||Access Part Call",
          "Part|*|Instance TemplateValue AutomaticTyped Negated Invisible Equation Comment",
          "Call|*|CallInfo TemplateValue AutomaticTyped Negated Invisible Comment",
          "TemplateValue|Name Type|#text",
          "AutomaticTyped|Name|",
          "Negated|Name|",
          "Invisible|Name|",
          "Equation||#text",
          "Wires||Wire",
          "Wire||Powerrail IdentCon NameCon OpenCon Openbranch",
          "Powerrail||",
          "IdentCon||",
          "NameCon|Name|",
          "OpenCon||",
          "Openbranch||",
          "Access|Scope|Symbol Constant Address Label CallInfo Instruction Expression PredefinedVariable Statusword Indirect DataType Reference"
              + LAYOUT,
          "Symbol|Scope|Component Access Address AbsoluteOffset" + LAYOUT,
          "Instance|Scope|Component Access Address AbsoluteOffset" + LAYOUT,
          "Component|Name AccessModifier SliceAccessModifier SimpleAccessModifier|Access BooleanAttribute"
              + LAYOUT,
          "Constant|Name Scope|ConstantType ConstantValue BooleanAttribute",
          "ConstantType||#text",
          "ConstantValue||#text",
          "DataType||#text",
          "Address|Area Type BitOffset BlockNumber|BooleanAttribute",
          "Reference||Access" + LAYOUT,
          "AbsoluteOffset|BitOffset Type|",
          "Indirect|Width Area Register BitOffset|Access" + LAYOUT,
          "Statusword|Combination|",
          "PredefinedVariable|Name|",
          "Expression||Access" + LAYOUT,
          "CallInfo|Name BlockType|" + CALL,
          "Instruction|Name Version|" + CALL,
          "Parameter|Name Section Type TemplateReference|Access BooleanAttribute" + LAYOUT,
          "NamelessParameter||Access" + LAYOUT,
          "StructuredText||Access Parameter Text" + LAYOUT,
          "Token|Text|" + LAYOUT,
          "Blank|Num|",
          "NewLine|Num|",
          "Text||#text",
          "LineComment|Inserted NoClosingBracket|Text Blank NewLine",
          "StatementList||StlStatement",
          "StlStatement||LabelDeclaration StlToken Access" + LAYOUT,
          "StlToken|Text|" + LAYOUT,
          "Comment|Inserted|MultiLanguageText",
          "Title||MultiLanguageText",
          "AlarmText||MultiLanguageText",
          "StepName||MultiLanguageText",
          "TransitionName||MultiLanguageText",
          "MultiLanguageText|Lang|#text",
          "MultilingualText|CompositionName|ObjectList",
          "MultilingualTextItem|CompositionName|AttributeList",
          "Action|*|Access" + LAYOUT,
          "Interface||Sections",
          "Sections|Datatype Version|Section",
          "Section|Name|Member Sections",
          "StartValue|*|#text",
          "BooleanAttribute|Name SystemDefined|#text",
          "IntegerAttribute|Name SystemDefined|#text",
          "RealAttribute|Name SystemDefined|#text",
          "StringAttribute|Name SystemDefined|#text",
          "DateAttribute|Name SystemDefined|#text");

  private static final Set<String> OTHER_CONTAINERS =
      Set.of(
          "AttributeList",
          "ObjectList",
          "Member",
          "Subelement",
          "Graph",
          "Sequence",
          "Steps",
          "Transitions",
          "Branches",
          "Connections",
          "Actions",
          "PreOperations",
          "PostOperations",
          "PermanentOperation");

  private Vocabulary() {}

  private static Map<String, Known> table(String... rows) {
    Splitter words = Splitter.on(' ').omitEmptyStrings();
    return Stream.of(rows)
        .map(Splitter.on('|')::splitToList)
        .collect(
            Collectors.toUnmodifiableMap(
                row -> row.get(0),
                row ->
                    new Known(
                        Set.copyOf(words.splitToList(row.get(1))),
                        Set.copyOf(words.splitToList(row.get(2))))));
  }

  /** True if blank content in such an element is only a formatter's indentation. */
  static boolean holdsNoText(String element) {
    Known known = TABLE.get(element);
    return known == null ? OTHER_CONTAINERS.contains(element) : !known.children().contains(TEXT);
  }

  static String mark(Object xml) {
    return MARK + ": " + xml + " >>";
  }

  /** Marks for all in and below an element that is not in the table. */
  static List<String> unknownIn(Element element) {
    List<String> marks = new ArrayList<>();
    collect(element, marks);
    return marks;
  }

  private static void collect(Element element, List<String> marks) {
    Known known = TABLE.get(element.name());
    if (known == null) {
      marks.add(mark(element));
      return;
    }
    Set<String> attributes = element.attributes().keySet();
    attributes.remove("Informative");
    if (!(known.attributes().contains(ANY) || known.attributes().containsAll(attributes))
        || !(element.text().isEmpty() || known.children().contains(TEXT))) {
      marks.add(mark(element.head()));
    }
    for (Element child : element.children()) {
      if (child.isInformative()) {
        continue;
      }
      if (!known.children().contains(child.name())) {
        marks.add(mark(child));
      } else if (!child.is("Graph")) { // GraphText accounts for all of its own content.
        collect(child, marks);
      }
    }
  }
}
