package io.github.opcuamcp.history.internal.plot;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** A panel's scale, with round marks. */
record ValueAxis(double low, double high, Map<Double, String> ticks) {
  static ValueAxis of(DoubleSummaryStatistics values, int marks) {
    if (values.getCount() == 0) {
      return new ValueAxis(0, 1, Map.of());
    }
    // In halves, since the span of the largest Doubles overflows.
    double half =
        Math.max(values.getMax() / 2 - values.getMin() / 2, Math.ulp(values.getMax()) * 1000);
    double margin =
        values.getMax() == values.getMin()
            ? Math.max(Math.abs(values.getMax()) / 10, values.getMax() == 0 ? 1 : 0)
            : half / 12;
    double low = Math.max(-Double.MAX_VALUE, values.getMin() - margin);
    double high = Math.min(Double.MAX_VALUE, values.getMax() + margin);
    double rough = (high / 2 - low / 2) / marks * 2;
    BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen((int) Math.floor(Math.log10(rough)));
    BigDecimal step =
        IntStream.of(1, 2, 5)
            .mapToObj(factor -> power.multiply(BigDecimal.valueOf(factor)))
            .filter(each -> each.doubleValue() >= rough)
            .findFirst()
            .orElse(power.scaleByPowerOfTen(1));
    Map<Double, String> ticks = new LinkedHashMap<>();
    for (BigDecimal tick =
            BigDecimal.valueOf(low).divide(step, 0, RoundingMode.CEILING).multiply(step);
        tick.doubleValue() <= high;
        tick = tick.add(step)) {
      String plain = tick.stripTrailingZeros().toPlainString();
      ticks.put(
          tick.doubleValue(), plain.length() <= 10 ? plain : tick.stripTrailingZeros().toString());
    }
    return new ValueAxis(low, high, ticks);
  }

  /** From 0 at the bottom to 1 at the top. */
  double share(double value) {
    return (value / 2 - low / 2) / (high / 2 - low / 2);
  }
}
