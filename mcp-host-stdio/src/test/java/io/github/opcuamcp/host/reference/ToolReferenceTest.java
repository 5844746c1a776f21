package io.github.opcuamcp.host.reference;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.BoundTool;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.gms.GmsPack;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.recorder.RecorderPack;
import io.github.opcuamcp.recorder.RecorderSettings;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.testkit.ToolRules;
import io.github.opcuamcp.tia.TiaPack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The committed reference and schema snapshot. {@code -Dupdate} rewrites them. */
class ToolReferenceTest implements ToolRules {
  static final Path ROOT = Path.of(System.getProperty("project.root"));
  static final Path SNAPSHOT = ROOT.resolve("docs/tools.json");

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder()
        .add(new CorePack())
        .add(new HistoryPack())
        .add(new GmsPack())
        .add(new SchemaPack())
        .add(new TiaPack())
        .add(new RecorderPack(RecorderSettings.inFolder(Path.of("target/unused")).build()));
  }

  private List<BoundTool<?, ?>> tools(String profile) {
    try (ToolSet tools =
        packs().settings(CoreSettings.builder().profiles(profile).build()).build()) {
      return tools.tools();
    }
  }

  private static void assertCurrent(Path file, String expected) throws IOException {
    if (Boolean.getBoolean("update")) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, expected);
    }
    assertThat(Files.readString(file).equals(expected))
        .as("%s is stale; see docs/CONTRIBUTING.md", file)
        .isTrue();
  }

  @Test
  void theSchemasBreakNothingAndTheSnapshotIsCurrent() throws IOException {
    ObjectNode current = Json.object();
    tools("full")
        .forEach(
            tool ->
                current
                    .putObject(tool.spec().name())
                    .<ObjectNode>set("inputSchema", tool.inputSchema())
                    .set("outputSchema", tool.outputSchema()));
    String text =
        current
            .propertyStream()
            .map(tool -> "\"" + tool.getKey() + "\":" + Json.write(tool.getValue()))
            .collect(joining(",\n", "{\n", "\n}\n"));
    assertThat(
            Compatibility.breaks(
                Json.parse(
                    Files.readString(
                        Path.of(System.getProperty("released.tools", SNAPSHOT.toString())))),
                Json.parse(text)))
        .isEmpty();
    assertCurrent(SNAPSHOT, text);
  }

  @Test
  void theReferenceIsCurrent() throws IOException {
    Set<String> listed = new HashSet<>();
    for (String profile : List.of("core", "history", "gms", "schemas", "tia", "recorder")) {
      assertCurrent(
          ROOT.resolve("docs/tools/" + profile + ".md"),
          ReferencePage.of(
              profile,
              tools(profile).stream().filter(tool -> listed.add(tool.spec().name())).toList()));
    }
  }

  @Test
  void aRemovedOrNarrowedArgumentOrReplyKeyIsABreak() {
    String tool =
        "{'t':{'inputSchema':{'properties':{'n':{'type':'integer','maximum':9},'m':{'enum':['a','b']}},'required':[]},'outputSchema':{'properties':{'k':{'type':'string'}},'required':['k']}}}";
    BiFunction<String, String, List<String>> after =
        (from, to) -> Compatibility.breaks(json(tool), json(tool.replace(from, to)));
    assertThat(after.apply("9", "10")).isEmpty();
    assertThat(after.apply("'k':{", "'new':{},'k':{")).isEmpty();
    assertThat(after.apply("'type':'integer'", "'anyOf':[{'type':'integer'},{'type':'string'}]"))
        .isEmpty();
    assertThat(after.apply("'type':'integer'", "'anyOf':[{'type':'boolean'},{'type':'string'}]"))
        .containsExactly("t.n no longer takes every integer");
    assertThat(after.apply("9", "8")).containsExactly("t.n has a lower maximum");
    assertThat(after.apply("'n':", "'o':")).containsExactly("t.n is gone");
    assertThat(after.apply(",'b'", "")).containsExactly("t.m has a narrower enum");
    assertThat(after.apply("[]", "['n']")).containsExactly("t requires more");
    assertThat(after.apply("'k':{", "'j':{")).containsExactly("t reply.k is gone");
    assertThat(after.apply("'string'", "['string','null']"))
        .containsExactly("t reply.k can have another type");
    assertThat(after.apply("'t'", "'u'")).containsExactly("t is gone");
  }
}
