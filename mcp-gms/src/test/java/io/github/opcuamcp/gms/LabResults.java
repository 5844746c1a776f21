package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The lab's formulas for its results, worked out from its scenario and not from the server. */
record LabResults(JsonNode scenario) {
  private int number(String key) {
    return scenario.get(key).asInt();
  }

  IntStream numbers() {
    return IntStream.rangeClosed(1, number("count"));
  }

  String id(int n) {
    return scenario.get("idPrefix").asText()
        + "%04d".formatted(n * number("idStride") % number("count") + 1);
  }

  String job(int n) {
    return scenario.get("jobs").get(n % scenario.get("jobs").size()).asText();
  }

  Instant time(int n) {
    return Instant.parse(scenario.get("start").asText())
        .plusMillis((long) n * number("intervalMs"));
  }

  boolean isPartial(int n) {
    return n % number("partialEvery") == 0;
  }

  byte[] file(int n) {
    byte[] bytes = new byte[scenario.get("files").get("" + n).asInt()];
    for (int k = 0; k < bytes.length; k++) {
      bytes[k] = (byte) ((n + k) % 251);
    }
    return bytes;
  }

  /** Checks one characteristic's figures against the textbook formulas. */
  void assertFigures(JsonNode actual, int characteristic, IntStream numbers) {
    JsonNode stated = scenario.get("characteristics").get(characteristic);
    double nominal = stated.get("nominal").asDouble();
    double tolerance = stated.get("tolerance").asDouble();
    int period = stated.get("period").asInt();
    double[] x =
        numbers
            .mapToDouble(
                n ->
                    nominal
                        + stated.get("step").asDouble() * (n % period - Math.floorDiv(period, 2)))
            .toArray();
    double mean = DoubleStream.of(x).sum() / x.length;
    double s =
        Math.sqrt(
            DoubleStream.of(x).map(value -> (value - mean) * (value - mean)).sum()
                / (x.length - 1));
    double sigma =
        IntStream.range(1, x.length).mapToDouble(i -> Math.abs(x[i] - x[i - 1])).sum()
            / (x.length - 1)
            / 1.128;
    double margin = tolerance - Math.abs(mean - nominal);
    Map<String, Number> expected =
        new HashMap<>(
            Map.of(
                "count",
                x.length,
                "mean",
                mean,
                "standardDeviation",
                s,
                "nominal",
                nominal,
                "lowerLimit",
                nominal - tolerance,
                "upperLimit",
                nominal + tolerance,
                "cp",
                tolerance / 3 / sigma,
                "cpk",
                margin / 3 / sigma,
                "pp",
                tolerance / 3 / s,
                "ppk",
                margin / 3 / s));
    expected.put(
        "outOfTolerance",
        DoubleStream.of(x).filter(value -> Math.abs(value - nominal) > tolerance).count());
    expected.put("minimum", DoubleStream.of(x).min().orElseThrow());
    expected.put("maximum", DoubleStream.of(x).max().orElseThrow());
    assertThat(actual.get("identifier")).isEqualTo(stated.get("name"));
    assertThat(actual.get("unit")).isEqualTo(stated.get("unit"));
    expected.forEach(
        (key, value) ->
            assertThat(actual.get(key).asDouble(Double.NaN))
                .as(key)
                .isCloseTo(value.doubleValue(), within(1e-9)));
  }
}
