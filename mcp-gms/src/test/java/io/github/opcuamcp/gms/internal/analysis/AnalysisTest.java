package io.github.opcuamcp.gms.internal.analysis;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.PlantTime;
import io.github.opcuamcp.core.settings.CsvForm;
import io.github.opcuamcp.gms.internal.results.ResultFilter;
import io.github.opcuamcp.gms.internal.results.StoredResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest {
  private static final PlantTime UTC = new PlantTime(Optional.empty(), Clock.systemUTC());

  private final Map<String, String> fields = new HashMap<>();
  private final Selection selection =
      new Selection(ResultFilter.NONE, 1000, false, new CharacteristicReader(fields));
  private int results;

  private void add(String metaData, String content) {
    results++;
    ObjectNode meta =
        Json.object()
            .put("ResultId", "R" + results)
            .put("CreationTime", Instant.EPOCH.plusSeconds(results).toString())
            .setAll((ObjectNode) json("{" + metaData + "}"));
    selection.offer(
        new StoredResult(
            Variant.NULL_VALUE,
            Json.of(Map.of("ResultMetaData", meta, "ResultContent", json("[" + content + "]")))));
  }

  private void measure(String specification, double... values) {
    DoubleStream.of(values)
        .forEach(
            value ->
                add(
                    "",
                    "{'CharacteristicIdentifier':'Bore','ResultValue':"
                        + value
                        + (specification.isEmpty() ? "" : ",")
                        + specification
                        + "}"));
  }

  private List<Figures> all() {
    List<Series> series =
        Series.group(selection.finish(0, List.of()).measurements(), Optional.empty());
    return series.stream().map(each -> Figures.of(each, series.size() > 1, false)).toList();
  }

  private Figures figures() {
    return Iterables.getOnlyElement(all());
  }

  @Test
  void figuresMatchAWorkedExample() {
    // Mean 11, squared deviations 10 over 4 degrees of freedom, moving ranges 2, 1, 2 and 4.
    measure("'Nominal':10,'LowerToleranceLimit':4,'UpperToleranceLimit':16", 10, 12, 11, 13, 9);
    Figures figures = figures();
    assertThat(figures.standardDeviation()).isCloseTo(1.581139, within(1e-6));
    assertThat(figures.cp()).isCloseTo(1.002667, within(1e-6));
    assertThat(figures.cpk()).isCloseTo(0.835556, within(1e-6));
    assertThat(figures.pp()).isCloseTo(1.264911, within(1e-6));
    assertThat(figures.ppk()).isCloseTo(1.054093, within(1e-6));
    assertThat(figures.ppkInterval95().lower()).isCloseTo(0.26739, within(1e-5));
    assertThat(figures.ppkInterval95().upper()).isCloseTo(1.84080, within(1e-5));
    assertThat(figures.warnings()).singleElement().asString().contains("fewer than 30");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      25, 24.9, 25.1, ABSOLUTE, 24.9, 25.1
      25, -0.1, 0.1, RELATIVE, 24.9, 25.1
      25, 0, 0.021, RELATIVE, 25, 25.021
      25, 0.02, 0.04, RELATIVE, 25.02, 25.04
      25, 24.96, 24.98, ABSOLUTE, 24.96, 24.98
      25, , 24.98, ABSOLUTE, , 24.98
      25, 0.02, , RELATIVE, 25.02,
      25, 15, , ABSOLUTE, 15,
      -25, -0.1, 0.2, RELATIVE, -25.1, -24.8
      -25, -25.1, -24.8, ABSOLUTE, -25.1, -24.8
      0.1, 0, 0.2, ABSOLUTE, 0, 0.2
      0.1, -0.2, 0.2, RELATIVE, -0.1, 0.3
      0, , 0.05, ABSOLUTE, , 0.05
      , 1, 2, ABSOLUTE, 1, 2
      0.02, , 0.05, , ,
      25, 0, 0, , ,
      25, 25.1, 24.9, , ,
      25, , , , ,
      """)
  void limitsAreReadAsAbsoluteOrRelativeOrNotAtAll(
      Double nominal, Double lower, Double upper, Tolerance.Basis basis, Double from, Double to) {
    measure(
        "'Nominal':"
            + nominal
            + ",'LowerToleranceLimit':"
            + lower
            + ",'UpperToleranceLimit':"
            + upper,
        requireNonNullElse(nominal, 1.0),
        requireNonNullElse(nominal, 1.0) + 0.001);
    Figures figures = figures();
    assertThat(Arrays.asList(figures.limitsReadAs(), figures.lowerLimit(), figures.upperLimit()))
        .containsExactly(basis, from, to);
    assertThat(figures.limitsReason()).isNotBlank();
    assertThat(figures.ppk() == null).isEqualTo(basis == null);
    assertThat(figures.pp() == null).isEqualTo(from == null || to == null);
  }

  @Test
  void theMachinesVerdictsOrTheCallerSettleAnOpenReading() {
    measure("'Nominal':0.02,'UpperToleranceLimit':0.05,'ResultEvaluation':'NotOK'", 0.06);
    assertThat(figures().limitsReadAs()).isEqualTo(Tolerance.Basis.ABSOLUTE);
    Figures forced =
        Figures.of(
            Series.group(
                    selection.finish(0, List.of()).measurements(),
                    Optional.of(Tolerance.Basis.RELATIVE))
                .get(0),
            false,
            false);
    assertThat(forced.upperLimit()).isEqualTo(0.07);
    assertThat(forced.warnings()).anyMatch(text -> text.contains("verdict differs"));
  }

  @Test
  void deviationsAreComparedWithRelativeLimitsAsTheyStand() {
    measure("'Nominal':25,'LowerToleranceLimit':-0.1,'UpperToleranceLimit':0.1", 0.01, -0.02, 0.11);
    assertThat(figures().outOfTolerance()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'LowerToleranceLimit':0,'LowerToleranceForm':'NaturalLimit'",
        "'LowerToleranceLimit':0,'LowerToleranceForm':2",
        "'LowerToleranceLimit':{'Value':0,'ToleranceForm':'NaturalLimit'}",
        "'LowerToleranceLimit':0,'LowerToleranceForm':'NoLimit'",
        "'LowerToleranceLimit':'-Infinity'",
        "'Unit':'mm','LowerToleranceLimit':{'Value':0,'EngineeringUnits':{'DisplayName':'µm'}}"
      })
  void whatIsNoToleranceIsNotUsedAsOne(String lower) {
    measure(lower + ",'UpperToleranceLimit':20", 1, 2, 3);
    assertThat(figures().lowerLimit()).isNull();
    assertThat(figures().cp()).isNull();
    assertThat(figures().ppk()).isEqualTo(6.0);
  }

  @Test
  void aValueOnTheLimitIsWithinTolerance() {
    measure("'Nominal':1.1,'LowerToleranceLimit':-0.2,'UpperToleranceLimit':0.1", 0.9, 1.2, 1.2001);
    assertThat(figures().outOfTolerance()).isEqualTo(1);
  }

  @Test
  void differentNominalsUnitsAndTolerancesAreNeverPooled() {
    measure("'Nominal':25,'Unit':'mm'", 25, 25.1);
    measure("'Nominal':30,'Unit':'mm'", 30);
    measure("'Nominal':25,'Unit':'in'", 25);
    measure("'Nominal':25,'Unit':'mm','UpperToleranceLimit':26", 25);
    assertThat(all()).extracting(Figures::count).containsExactly(2, 1, 1, 1);
    assertThat(all())
        .allSatisfy(
            figures ->
                assertThat(figures.warnings()).anyMatch(text -> text.contains("reported apart")));
  }

  @Test
  void noSpreadGivesNoFigureButAReason() {
    measure("'LowerToleranceLimit':0,'UpperToleranceLimit':1", 0.1);
    assertThat(figures().standardDeviation()).isNull();
    assertThat(figures().warnings()).anyMatch(text -> text.contains("one value"));
    measure(
        "'LowerToleranceLimit':0,'UpperToleranceLimit':1",
        DoubleStream.generate(() -> 0.1).limit(40).toArray());
    assertThat(Arrays.asList(figures().cp(), figures().cpk(), figures().pp(), figures().ppk()))
        .containsOnlyNulls();
    assertThat(figures().signals()).isEmpty();
    assertThat(figures().warnings()).singleElement().asString().contains("all values are equal");
  }

  @Test
  void whatWouldMisleadIsLeftOutAndCounted() {
    String good = "{'CharacteristicIdentifier':'Bore','ResultValue':1}";
    Stream.of(
            "'IsSimulated':true",
            "'IsPartial':true",
            "'ResultState':2",
            "'ResultState':3",
            "'ResultState':4",
            "'CreationTime':null",
            "'ResultState':1")
        .forEach(metaData -> add(metaData, good));
    add("", good + ",{'CharacteristicIdentifier':'Bore','ResultValue':'NaN'}");
    add("", "{'CharacteristicIdentifier':'Bore','ResultValue':99,'IsValid':false}");
    add("", "12.5");
    assertThat(selection.finish(0, List.of()).skipped())
        .isEqualTo(new Selection.Skipped(1, 3, 2, 0, 1, 1, 2));
    assertThat(selection.finish(0, List.of()).resultCount()).isEqualTo(2);
    assertThat(figures().maximum()).isEqualTo(1);
  }

  @Test
  void resultsAreOrderedByCreationTime() {
    IntStream.of(3, 1, 2)
        .forEach(
            day ->
                add(
                    "'CreationTime':'2024-01-0" + day + "T00:00:00Z'",
                    "{'ResultValue':" + day + "}"));
    assertThat(selection.finish(0, List.of()).measurements())
        .extracting(Measurement::value)
        .containsExactly(1.0, 2.0, 3.0);
  }

  @Test
  void aVendorsNamesAreShownAndCanBeMapped() {
    String content = "{'Features':[{'Name':'Slot','Data':{'Actual':4.5},'Target':4}]}";
    add("", content);
    assertThat(selection.finish(0, List.of()).warnings())
        .singleElement()
        .asString()
        .contains("fields", "Target", "Actual");
    fields.putAll(
        Map.of(
            "CharacteristicIdentifier",
            "Name",
            "ResultValue",
            "Data.Actual",
            "Nominal",
            "Target",
            "IsValid",
            "Vaild"));
    add("", content);
    assertThat(figures())
        .extracting(Figures::identifier, Figures::mean, Figures::nominal)
        .containsExactly("Slot", 4.5, 4.0);
    assertThat(selection.finish(0, List.of()).warnings())
        .singleElement()
        .asString()
        .contains("Vaild");
  }

  @Test
  void nelsonRulesAgreeWithTheirDefinitionsPointByPoint() {
    var random = new Random(5);
    Set<Integer> rulesSeen = new HashSet<>();
    for (int round = 0; round < 300; round++) {
      double drift = random.nextDouble();
      double[] x =
          IntStream.range(0, 2 + random.nextInt(40))
              .mapToDouble(i -> Math.rint(drift * i + random.nextGaussian()))
              .toArray();
      Spread spread = Spread.of(x);
      Set<List<Integer>> expected = new HashSet<>();
      for (int start = 0; start < x.length; start++) {
        for (int sign : new int[] {-1, 1}) {
          mark(
              expected,
              1,
              start,
              1,
              x.length,
              (first, i) -> sign * (x[i] - spread.mean()) > 3 * spread.within());
          mark(expected, 2, start, 9, x.length, (first, i) -> sign * (x[i] - spread.mean()) > 0);
          mark(
              expected,
              3,
              start,
              6,
              x.length,
              (first, i) -> i.equals(first) || sign * (x[i] - x[i - 1]) > 0);
        }
      }
      assertThat(
              NelsonRules.check(x, spread).stream()
                  .flatMap(
                      run ->
                          IntStream.range(run.start(), run.end())
                              .mapToObj(i -> List.of(run.rule(), i)))
                  .collect(Collectors.toSet()))
          .isEqualTo(expected);
      expected.forEach(point -> rulesSeen.add(point.get(0)));
    }
    assertThat(rulesSeen).containsExactlyInAnyOrder(1, 2, 3);
  }

  private static void mark(
      Set<List<Integer>> points,
      int rule,
      int start,
      int length,
      int count,
      BiPredicate<Integer, Integer> holds) {
    if (start + length <= count
        && IntStream.range(start, start + length).allMatch(i -> holds.test(start, i))) {
      IntStream.range(start, start + length).forEach(i -> points.add(List.of(rule, i)));
    }
  }

  @Test
  void oddNamesAndDegenerateSeriesStillChartAndStayTextInASpreadsheet() throws IOException {
    add(
        "'PartId':'=1+1'",
        "{'CharacteristicIdentifier':'$x^2$, Ø\\n','ResultValue':0,'Unit':'$a$'},{'CharacteristicIdentifier':'Huge','ResultValue':1e300}");
    List<Measurement> measurements = selection.finish(0, List.of()).measurements();
    List<Series> series = Series.group(measurements, Optional.empty());
    assertThat(ImageIO.read(new ByteArrayInputStream(ControlChart.png(series, UTC))).getHeight())
        .isEqualTo(600);
    var csv = new ByteArrayOutputStream();
    MeasurementCsv.write(measurements, series, CsvForm.RFC4180, UTC, csv);
    assertThat(csv.toString(UTF_8))
        .contains("R1,,'=1+1,1970-01-01T00:00:01Z,\"$x^2$, Ø\n\",0.0,$a$,,,,NotDecidable\r\n");
  }

  @Test
  void theFileAndTheChartCarryPlantTime() throws IOException {
    var kolkata = new PlantTime(Optional.of(ZoneId.of("Asia/Kolkata")), Clock.systemUTC());
    add("'PartId':'A'", "{'CharacteristicIdentifier':'Bore','ResultValue':1}");
    List<Measurement> measurements = selection.finish(0, List.of()).measurements();
    var csv = new ByteArrayOutputStream();
    MeasurementCsv.write(
        measurements, Series.group(measurements, Optional.empty()), CsvForm.RFC4180, kolkata, csv);

    assertThat(csv.toString(UTF_8)).contains("R1,,A,1970-01-01T05:30:01+05:30,Bore,");
    assertThat(ControlChart.span(measurements, kolkata))
        .isEqualTo("Parts from 1970-01-01T05:30:01+05:30 to 1970-01-01T05:30:01+05:30");
  }

  @Test
  void limitsThatNoValueMeetsAreQuestioned() {
    measure("'LowerToleranceLimit':-0.1,'UpperToleranceLimit':0.1", 25, 25.01);
    assertThat(figures().warnings()).anyMatch(text -> text.contains("Every value"));
    measure("'LowerToleranceLimit':-0.1,'UpperToleranceLimit':0.1", 0);
    assertThat(figures().warnings()).noneMatch(text -> text.contains("Every value"));
  }
}
