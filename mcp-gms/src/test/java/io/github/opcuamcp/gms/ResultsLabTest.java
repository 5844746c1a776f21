package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResultsLabTest extends LabFixture {
  private List<String> query(Map<String, Object> query, Object... more) {
    return ok(
            "gms_read_results",
            Stream.concat(Stream.of("operation", "Query", "query", query), Stream.of(more))
                .toArray())
        .get("resultIds")
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  private List<String> ids(IntPredicate which) {
    return results.numbers().filter(which).mapToObj(results::id).toList();
  }

  @Test
  void latestAndById() {
    assertThat(ok("gms_read_results").get("resultId").asText()).isEqualTo(results.id(30));
    assertThat(
            tools
                .ok("gms_read_results", "systemNodeId", lab.node("vendorGms"))
                .get("resultId")
                .asText())
        .isEqualTo(results.id(30));
    assertRows(
        ok("gms_read_results", "operation", "ById", "resultId", results.id(6)),
        """
        /acquisitionQualityProvided false
        /result/Value/UaType 22
        /result/Value/Value/ResultMetaData/PartId P-6
        /result/Value/Value/ResultMetaData/CreationTime 2024-03-01T09:00:00Z
        /result/Value/Value/ResultMetaData/ResultEvaluation NotOK_2
        /result/Value/Value/ResultContent/0/Value/ResultValue 25.046875
        """);
    assertRepeatedRequests(3, 3, "gms_read_results");
    assertRepeatedRequests(
        3, 3, "gms_read_results", "operation", "ById", "resultId", results.id(6));
    assertThat(
            tools
                .fails(
                    "result_domain",
                    "gms_read_results",
                    onCell("operation", "ById", "resultId", "none"))
                .at("/details/domainError")
                .asInt())
        .isEqualTo(-1);
    tools.fails(
        "capability_not_supported",
        "gms_read_results",
        "systemNodeId",
        lab.node("vendorGms"),
        "operation",
        "ById",
        "resultId",
        "R");
    assertThat(status("limit_exceeded", "gms_read_results", "maximumResponseBytes", 1024))
        .isEqualTo("BadEncodingLimitsExceeded");
  }

  @Test
  void queriesFilterOrderAndPage() {
    assertThat(query(Map.of())).isSorted().hasSameElementsAs(ids(n -> true));
    assertThat(query(Map.of("orderBy", "None"))).isEqualTo(ids(n -> true));
    assertThat(
            query(
                Map.of("filterField", "JobId", "filterValue", "J-2", "orderBy", "None"),
                "maximumResults",
                10))
        .isEqualTo(ids(n -> results.job(n).equals("J-2")));
    assertThat(query(Map.of("filterField", "IsPartial", "filterValue", true)))
        .hasSameElementsAs(ids(results::isPartial));
    assertThat(query(Map.of("filterField", "ResultId", "filterValue", results.id(4))))
        .containsExactly(results.id(4));
    assertThat(
            status(
                "limit_exceeded", "gms_read_results", "operation", "Query", "maximumResults", 29))
        .isEqualTo("BadEncodingLimitsExceeded");
    assertRows(
        ok(
            "gms_read_results",
            "operation",
            "Query",
            "maximumResults",
            2,
            "query",
            Map.of("offset", 26)),
        "/resultIds [\"R-0027\",\"R-0028\"]\n/nextOffset 28");
    assertThat(
            ok(
                    "gms_read_results",
                    "operation",
                    "Query",
                    "maximumResults",
                    2,
                    "query",
                    Map.of("offset", 28))
                .has("nextOffset"))
        .isFalse();
  }

  @Test
  void publishedAndCorrections() {
    assertRows(
        ok("gms_read_results", "operation", "Published"),
        """
        /results/0/V/ResultMetaData/PartId P-30
        /results/0/usedTools/S ["TP-1","LS-2"]
        /results/1/usedToolsPresent false
        /results/1/usedTools null
        """);
    assertRows(
        ok("gms_read_results", "operation", "Corrections"),
        """
        /actuationRequested false
        /corrections/0/relativeValue/V -15.625
        /corrections/0/relativeValue/engineeringUnits/S/DisplayName/Text µm
        /corrections/0/absoluteValue/engineeringUnits/S/DisplayName/Text mm
        /corrections/1/identifier/S C-2
        /corrections/1/relativeValue null
        /corrections/1/absoluteValue null
        /warnings ["ResultManagement/CorrectionsFolder/DepthOffset has neither a relative nor an absolute value."]
        """);
    Stream.of("Published", "Corrections")
        .forEach(
            operation ->
                status(
                    "limit_exceeded",
                    "gms_read_results",
                    "operation",
                    operation,
                    "maximumResults",
                    1));
  }

  @Test
  void filesArriveByteForByteOrNotAtAll() {
    for (int n : new int[] {1, 2, 3, 30}) {
      JsonNode file =
          ok(
              "gms_download_result",
              "resultId",
              results.id(n),
              "maximumDownloadBytes",
              300_000,
              "maximumResponseBytes",
              500_000);
      assertThat(Base64.getDecoder().decode(file.get("contentBase64").asText()))
          .isEqualTo(results.file(n))
          .hasSize(file.get("byteCount").asInt());
    }
    status(
        "limit_exceeded",
        "gms_download_result",
        "resultId",
        results.id(5),
        "maximumDownloadBytes",
        524_288,
        "maximumResponseBytes",
        1_048_576);
    status(
        "limit_exceeded",
        "gms_download_result",
        "resultId",
        results.id(1),
        "maximumResponseBytes",
        1024);
    assertThat(status("service", "gms_download_result", "resultId", results.id(4)))
        .isEqualTo("BadNotFound");
    status("result_domain", "gms_download_result", "resultId", "none");
  }

  @Test
  void cancellationAtAnyStepLeavesNothingOpen() {
    Map<String, Object[]> calls =
        Map.of(
            "gms_download_result",
            onCell("resultId", results.id(1)),
            "gms_read_results",
            onCell(),
            "gms_analyze_results",
            onCell(),
            "gms_observe",
            onCell("kind", "Conditions"));
    calls.forEach(
        (tool, arguments) -> {
          Reply reply;
          int step = 0;
          do {
            var left = new AtomicInteger(step++);
            reply =
                tools
                    .with(tools.context().withCancellation(() -> left.decrementAndGet() < 0))
                    .call(tool, ToolHarness.arguments(arguments));
            assertThat(reply.json().path("kind").asText("cancelled"))
                .as(reply.text())
                .isEqualTo("cancelled");
            nothingIsLeft();
          } while (reply.error());
          assertThat(step).isGreaterThan(2);
        });
  }

  @Test
  void onlyAConfirmedPermittedAndApprovedAcknowledgementCounts() {
    Object[] confirmed =
        onCell("resultIds", List.of(results.id(1), results.id(2)), "confirmAcknowledgement", true);
    tools.fails("denied", "gms_acknowledge_results", confirmed);
    try (var asking =
        ToolHarness.of(
            builder(CoreSettings.builder().server(lab.settings()).allow(Permission.PLANT)))) {
      asking.fails("approval_required", "gms_acknowledge_results", confirmed);
    }
    try (var allowed =
        ToolHarness.of(
            builder(
                CoreSettings.builder()
                    .server(lab.settings())
                    .allow(Permission.PLANT)
                    .approval(ApprovalMode.OFF)))) {
      assertThat(
              allowed
                  .fails(
                      "denied",
                      "gms_acknowledge_results",
                      onCell("resultIds", List.of(results.id(1))))
                  .get("statusCode")
                  .asText())
          .isEqualTo("BadUserAccessDenied");
      nothingIsLeft();
      assertThat(allowed.ok("gms_acknowledge_results", confirmed).findValuesAsText("acknowledged"))
          .containsExactly("true", "true");
      Reply mixed =
          allowed.call(
              "gms_acknowledge_results",
              ToolHarness.arguments(
                  onCell(
                      "resultIds",
                      List.of("none", results.id(3)),
                      "confirmAcknowledgement",
                      true)));
      assertThat(mixed.error()).isTrue();
      assertThat(mixed.json().findValuesAsText("domainError")).containsExactly("-1", "0");
      acknowledged += 3;
    }
    ok("gms_read_results", "operation", "ById", "resultId", results.id(1));
  }

  @Test
  void capabilityMatchesAnIndependentCalculation() {
    JsonNode reply = ok("gms_analyze_results");
    assertRows(
        reply,
        "/resultCount 23\n/matchedCount 30\n/skipped/partial 7\n/characteristics/0/limitsReadAs Absolute");
    for (int i = 0; i < 2; i++) {
      results.assertFigures(
          reply.at("/characteristics/" + i),
          i,
          results.numbers().filter(n -> !results.isPartial(n)));
    }
    JsonNode withPartial = ok("gms_analyze_results", "includePartial", true);
    results.assertFigures(withPartial.at("/characteristics/0"), 0, results.numbers());
    assertThat(
            withPartial
                .at("/characteristics/0/signals")
                .valueStream()
                .filter(signal -> signal.get("rule").asInt() == 3)
                .findFirst()
                .orElseThrow()
                .get("resultIds"))
        .isEqualTo(Json.of(ids(n -> n <= 6)));
    status("limit_exceeded", "gms_analyze_results", "maximumResults", 29);
  }

  @Test
  void aJobAndATimeRangeSelectThoughTheServerCannotCompareTimes() {
    JsonNode reply =
        ok(
            "gms_analyze_results",
            "query",
            Map.of("filterField", "JobId", "filterValue", "J-1"),
            "from",
            results.time(6).toString(),
            "to",
            results.time(27).toString(),
            "maximumResults",
            7);
    results.assertFigures(reply.at("/characteristics/0"), 0, IntStream.of(6, 9, 15, 18, 21));
    assertRows(
        ok("gms_analyze_results", "from", "2030-01-01T00:00:00Z", "chart", true),
        "/resultCount 0\n/characteristics []\n/warnings/0 No result matches.");
  }
}
