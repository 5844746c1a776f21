package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.tia.internal.paging.ReplyPage;
import io.github.opcuamcp.tia.simaticml.CrossReference.Reference;
import io.github.opcuamcp.tia.simaticml.CrossReference.UnusedTag;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class XrefXml implements Tool<XrefXml.Arguments, XrefXml.Result> {
  private static final int MAX_FILES = 20_000;

  record Arguments(
      @Doc("One PLC's folder of exports under the transfer root; . is the root.") String path,
      @Doc("Only this tag, block, type, address or member, such as Data.Motor.Run or #local.")
          @Size(min = 1, max = 1000)
          Optional<String> symbol,
      @Doc("Entries to skip; nextOffset of the previous reply.") @Bounds(min = 0) @Default("0")
          int offset) {}

  record Skipped(String path, String reason) {}

  record Result(
      @Doc("The number of exports that were read.") int files,
      int referenceCount,
      int unusedTagCount,
      List<Reference> references,
      @Doc(
              "Unused by the files that were read. A skipped file, an HMI or OPC UA client may still use them.")
          List<UnusedTag> unusedTags,
      @Doc("Files that were not read, whose references are missing. A tag may be used there.")
          List<Skipped> skipped,
      @Doc("False if files were skipped, so that unusedTags may list tags that are in use.")
          boolean unusedTagsCertain,
      List<String> notes,
      @Doc("Present if the lists continue.") Optional<Integer> nextOffset) {}

  private final Exports exports;

  @Inject
  XrefXml(Exports exports) {
    this.exports = exports;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "tia_xml_xref",
            "Cross-reference SimaticML exports",
            "Lists who reads, writes and calls what in a folder of exports, and which tags are unused. Use it to see what a change affects. Needs no bridge.")
        .withTimeout(Duration.ofMinutes(2));
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    List<String> paths = exports.list("path", arguments.path(), MAX_FILES, call);
    if (paths.isEmpty()) {
      throw ToolException.invalidArgument("path", "must hold exports, but has no .xml file");
    }
    var index = new CrossReference();
    List<Skipped> skipped = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      call.checkpoint();
      call.progress(i, (double) paths.size(), paths.get(i));
      if (Exports.isSource(paths.get(i))) {
        skipped.add(
            new Skipped(paths.get(i), "Source text is not read. Export this block as SimaticML."));
        continue;
      }
      try {
        index.add(exports.read("path", paths.get(i), call));
      } catch (ToolException e) {
        skipped.add(new Skipped(paths.get(i), e.getMessage()));
      }
    }
    List<Reference> references = index.references(arguments.symbol());
    List<UnusedTag> unused = index.unusedTags(arguments.symbol());
    // What limits the answer comes first, so that the first page has it.
    List<Object> entries = new ArrayList<>();
    if (!skipped.isEmpty()) {
      entries.add(
          skipped.size()
              + " of "
              + paths.size()
              + " files were skipped. The tags under unusedTags may be used in them, and their references are missing.");
    }
    entries.addAll(skipped);
    entries.addAll(index.notes());
    entries.addAll(unused);
    entries.addAll(references);
    ReplyPage<Object> page = ReplyPage.of(entries, arguments.offset(), 0, call);
    return new Result(
        paths.size() - skipped.size(),
        references.size(),
        unused.size(),
        page.only(Reference.class),
        page.only(UnusedTag.class),
        page.only(Skipped.class),
        skipped.isEmpty(),
        page.only(String.class),
        page.nextOffset());
  }
}
