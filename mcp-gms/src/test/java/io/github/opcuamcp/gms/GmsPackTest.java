package io.github.opcuamcp.gms;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Prompt;
import io.github.opcuamcp.testkit.ToolHarness;
import io.github.opcuamcp.testkit.ToolRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GmsPackTest implements ToolRules {
  @TempDir Path state;

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder()
        .add(new GmsPack())
        .settings(CoreSettings.builder().stateDir(state).build());
  }

  private List<String> toolsOf(String profiles) {
    try (ToolSet tools =
        ToolSet.builder()
            .add(new CorePack())
            .add(new GmsPack())
            .add(new GmsPack())
            .settings(CoreSettings.builder().stateDir(state).profiles(profiles).build())
            .build()) {
      return tools.tools().stream().map(tool -> tool.spec().name()).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gms", "full", "core,gms", "gms,gms"})
  void theProfileGivesEachToolOnce(String profiles) {
    assertThat(toolsOf(profiles))
        .doesNotHaveDuplicates()
        .contains("Connect")
        .filteredOn(name -> name.startsWith("gms_"))
        .containsExactlyInAnyOrder(
            "gms_list_systems",
            "gms_read_system",
            "gms_read_results",
            "gms_download_result",
            "gms_observe",
            "gms_acknowledge_results",
            "gms_analyze_results");
  }

  @Test
  void anotherProfileGivesNone() {
    assertThat(toolsOf("core")).noneMatch(name -> name.startsWith("gms_"));
  }

  @Test
  void theCatalogIsSmallAndTheTaskPromptNamesRealTools() {
    try (ToolSet tools = packs().build()) {
      assertThat(
              tools.tools().stream()
                  .filter(tool -> tool.spec().name().startsWith("gms_"))
                  .mapToInt(
                      tool ->
                          tool.spec().name().length()
                              + tool.spec().description().length()
                              + Json.write(tool.inputSchema()).length())
                  .sum())
          .isLessThan(9_500);
      Prompt prompt =
          tools.prompts().stream()
              .filter(each -> each.name().equals("is_this_gauge_fit_for_use"))
              .findFirst()
              .orElseThrow();
      String text = prompt.render(Map.of("system", "Cell 4"));
      assertThat(text).contains("Cell 4");
      assertThat(Pattern.compile("gms_\\w+").matcher(text).results().map(MatchResult::group))
          .isNotEmpty()
          .isSubsetOf(toolsOf("gms"));
    }
  }

  /** With no session at all, arguments that pass get as far as asking for one. */
  private String outcome(ToolHarness tools, String tool, String arguments) {
    ObjectNode all = (ObjectNode) json("{" + arguments + "}");
    if (!tool.equals("list_systems") && !all.has("systemNodeId")) {
      all.put("systemNodeId", "ns=1;s=Cell");
    }
    return tools.call("gms_" + tool, all).json().path("kind").asText();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      list_systems | | maximumResults | 1 | 100
      list_systems | | maximumResponseBytes | 1024 | 1048576
      read_system | | maximumElements | 1 | 100
      read_results | | maximumResults | 1 | 100
      download_result | 'resultId':'R', | maximumDownloadBytes | 1 | 524288
      download_result | 'resultId':'R', | timeoutSeconds | 1 | 60
      observe | | durationSeconds | 1 | 60
      observe | | maximumNotifications | 1 | 100
      analyze_results | | maximumResults | 1 | 1000
      """)
  void aLimitPassesAndOneBeyondFails(String tool, String others, String name, int least, int most) {
    try (var tools = ToolHarness.of(packs())) {
      assertThat(
              IntStream.of(least - 1, least, most, most + 1)
                  .mapToObj(
                      value ->
                          outcome(
                              tools,
                              tool,
                              requireNonNullElse(others, "") + "'" + name + "':" + value)))
          .containsExactly(
              "invalid_argument", "endpoint_offline", "endpoint_offline", "invalid_argument");
    }
  }

  @Test
  void badArgumentsFailBeforeASessionIsUsed() {
    String rows =
        """
        read_system 'section':''
        read_system 'section':'0'
        read_system 'section':'system'
        read_system 'systemNodeId':'i=0'
        read_system 'systemNodeId':' '
        read_system 'systemNodeId':'s=LONG'
        read_system 'sessionName':' '
        read_results 'operation':'ById'
        read_results 'operation':'ById','resultId':' '
        read_results 'operation':'ById','resultId':'LONG'
        read_results 'resultId':'R'
        read_results 'filterField':'JobId'
        read_results 'operation':'Query','query':null
        read_results 'query':{'orderBy':'None'}
        read_results 'operation':'Query','query':{'other':1}
        read_results 'operation':'Query','query':{'filterValue':'J'}
        read_results 'operation':'Query','query':{'filterField':'JobId'}
        read_results 'operation':'Query','query':{'filterField':'JobId','filterValue':true}
        read_results 'operation':'Query','query':{'filterField':'JobId','filterValue':7}
        read_results 'operation':'Query','query':{'filterField':'IsPartial','filterValue':'true'}
        observe 'characteristics':[]
        observe 'kind':'IntermediateResults','characteristics':[{'name':'B','namespaceIndex':1},{'name':'B','namespaceIndex':1}]
        observe 'kind':'IntermediateResults','characteristics':[{'name':'B','namespaceIndex':65536}]
        acknowledge_results 'confirmAcknowledgement':true,'resultIds':[]
        acknowledge_results 'confirmAcknowledgement':true,'resultIds':['R','R']
        acknowledge_results 'confirmAcknowledgement':true,'resultIds':['']
        analyze_results 'from':'2024-03-01T08:00:00'
        analyze_results 'from':'2024-03-02T00:00:00Z','to':'2024-03-01T00:00:00Z'
        analyze_results 'fields':{'Actual':'ResultValue'}
        """;
    try (var tools = ToolHarness.of(packs())) {
      assertThat(rows.lines())
          .allSatisfy(
              row ->
                  assertThat(
                          outcome(
                              tools,
                              row.split(" ", 2)[0],
                              row.split(" ", 2)[1].replace("LONG", "x".repeat(1025))))
                      .isEqualTo("invalid_argument"));
      assertThat(
              tools
                  .tools()
                  .call(
                      "gms_read_results",
                      "{\"systemNodeId\":\"i=1\",\"query\":{\"orderBy\":\"ResultId\",\"orderBy\":\"ResultId\"}}",
                      tools.context())
                  .json()
                  .path("kind")
                  .asText())
          .isEqualTo("invalid_argument");
      assertThat(outcome(tools, "read_results", "'query':{}")).isEqualTo("endpoint_offline");
      assertThat(
              outcome(
                  tools,
                  "observe",
                  "'kind':'IntermediateResults','characteristics':[{'name':'B','namespaceIndex':1},{'name':'B','namespaceIndex':2}]"))
          .isEqualTo("endpoint_offline");
      assertThat(outcome(tools, "acknowledge_results", "'resultIds':['R']")).isEqualTo("denied");
    }
  }

  @Test
  void hostLimitsAreCheckedAtStartUp() {
    assertThatThrownBy(() -> GmsOptions.DEFAULT.withMaximumElements(4097))
        .hasMessageContaining("maximumElements");
    assertThatThrownBy(() -> GmsOptions.DEFAULT.withMaximumReferences(0))
        .hasMessageContaining("maximumReferences");
    assertThatThrownBy(() -> GmsOptions.DEFAULT.withMaximumSampleBytes(1_048_577))
        .hasMessageContaining("maximumSampleBytes");
  }
}
