package io.github.opcuamcp.history.internal.plot;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.knowm.xchart.AnnotationLine;
import org.knowm.xchart.AnnotationText;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws panels one above another, over one time axis. */
final class Chart {
  static final int WIDTH = 1100;

  /** Okabe and Ito's palette, which stays distinct for colour-blind readers. */
  private static final List<Integer> COLOURS =
      List.of(0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0x000000, 0x8C6D31, 0x777777);

  private static final int LIMIT_COLOUR = 0xD03020;

  /** XChart lets the last time label run over its right edge. */
  private static final int MARGIN = 24;

  private static final int FEW_POINTS = 60;
  private static final int TIME_AXIS_HEIGHT = 46;

  private final TimeRange axis;
  private final Optional<ZoneId> zone;
  private final List<Marks.Mark> marks;
  private int drawn;

  Chart(TimeRange axis, Optional<ZoneId> zone, List<Marks.Mark> marks) {
    this.zone = zone;
    this.marks = marks;
    // The date axis counts milliseconds, and needs a few of them.
    this.axis =
        new TimeRange(axis.start(), Math.max(axis.end(), axis.start() + 10 * Ticks.PER_MILLI));
  }

  /** Fails as AWT does if no text can be drawn. */
  byte[] png(List<Panel> panels) {
    ToIntFunction<Panel> height =
        panel ->
            !panel.states().isEmpty()
                ? 130 + 14 * Math.min(8, panel.states().size())
                : panels.size() == 1 ? 480 : panels.size() <= 3 ? 360 : 240;
    var image =
        new BufferedImage(
            WIDTH + MARGIN,
            panels.stream().mapToInt(height).sum() + TIME_AXIS_HEIGHT,
            BufferedImage.TYPE_INT_RGB);
    int top = 0;
    for (int i = 0; i < panels.size(); i++) {
      boolean lowest = i == panels.size() - 1;
      int pixels = height.applyAsInt(panels.get(i)) + (lowest ? TIME_AXIS_HEIGHT : 0);
      Graphics2D graphics = image.createGraphics();
      try {
        graphics.translate(0, top);
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, image.getWidth(), pixels);
        chart(panels.get(i), pixels, lowest).paint(graphics, WIDTH, pixels);
      } finally {
        graphics.dispose();
      }
      top += pixels;
    }
    var bytes = new ByteArrayOutputStream();
    // ImageIO's default stream would go through a temporary file.
    try (var out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image, "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private XYChart chart(Panel panel, int height, boolean lowest) {
    var chart = new XYChart(WIDTH, height);
    chart.setYAxisTitle(panel.axisTitle());
    chart.setXAxisTitle(
        "Time ("
            + zone.map(ZoneId::getId).orElse("UTC")
            + "), "
            + label(axis.start())
            + " to "
            + label(axis.end()));
    style(chart.getStyler(), lowest);
    panel.lines().forEach(line -> addLine(chart, line));
    markUncertain(chart, panel);
    markEvents(chart, panel);
    panel.limits().high().ifPresent(value -> addLimit(chart, "high", value));
    panel.limits().low().ifPresent(value -> addLimit(chart, "low", value));
    if (!panel.states().isEmpty()) {
      nameStates(chart.getStyler(), panel);
    } else if (isOfEverydaySize(panel)) {
      // XChart's own pattern writes .05 beside 0.1.
      chart.getStyler().setYAxisDecimalPattern("0.##########");
    }
    return chart;
  }

  private static boolean isOfEverydaySize(Panel panel) {
    double largest =
        panel.lines().stream()
            .flatMap(line -> line.points().stream())
            .filter(point -> !point.isGap())
            .mapToDouble(point -> Math.abs(point.value()))
            .max()
            .orElse(1);
    return largest > 1e-4 && largest < 1e7;
  }

  private String label(long time) {
    return DateTimeFormatter.ofPattern(
            zone.isPresent() ? "uuuu-MM-dd HH:mm:ssxxx" : "uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .format(Ticks.instant(time).atZone(zone.orElse(ZoneOffset.UTC)));
  }

  /** A line for each event. Those too close for a number each share the first one's. */
  private void markEvents(XYChart chart, Panel panel) {
    double top =
        panel.lines().stream()
            .flatMap(line -> line.points().stream())
            .filter(point -> !point.isGap())
            .mapToDouble(Trace.Point::value)
            .max()
            .orElse(0);
    long numbered = Ticks.NONE;
    for (Marks.Mark mark : marks) {
      long time = Ticks.of(Instant.parse(mark.time()));
      if (axis.contains(time)) {
        chart
            .getStyler()
            .setAnnotationLineColor(Color.GRAY)
            .setAnnotationLineStroke(new BasicStroke(1));
        chart.addAnnotation(new AnnotationLine((double) millis(time), true, false));
        if (time - numbered > axis.length() / 50) {
          chart.addAnnotation(
              new AnnotationText(
                  Integer.toString(mark.number()),
                  (double) millis(time - axis.length() / 120),
                  top,
                  false));
          numbered = time;
        }
      }
    }
  }

  private void style(XYStyler style, boolean lowest) {
    var font = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
    style
        .setChartBackgroundColor(Color.WHITE)
        .setChartTitleVisible(false)
        .setChartPadding(8)
        .setLocale(Locale.ROOT)
        .setMarkerSize(6);
    style
        .setLegendPosition(Styler.LegendPosition.OutsideS)
        .setLegendLayout(Styler.LegendLayout.Horizontal)
        .setLegendBorderColor(Color.WHITE)
        .setLegendPadding(9)
        .setLegendFont(font);
    style.setPlotContentSize(0.96).setYAxisLeftWidthHint(110);
    style.setAxisTitleFont(font).setAxisTickLabelsFont(font).setXAxisTitleVisible(lowest);
    style.setPlotGridLinesColor(new Color(0xE4E4E4)).setPlotGridLinesStroke(new BasicStroke(1));
    style
        .setTimezone(TimeZone.getTimeZone(zone.orElse(ZoneOffset.UTC)))
        .setDatePattern(datePattern())
        .setXAxisTickMarkSpacingHint(110);
    style.setXAxisMin((double) millis(axis.start())).setXAxisMax((double) millis(axis.end()));
  }

  private String datePattern() {
    double seconds = Ticks.seconds(axis.length());
    if (seconds < 900) {
      return seconds < 15 ? "HH:mm:ss.SSS" : "HH:mm:ss";
    }
    return seconds <= 20 * 3600 ? "HH:mm" : seconds <= 20 * 86_400 ? "MM-dd HH:mm" : "yyyy-MM-dd";
  }

  private static void nameStates(XYStyler style, Panel panel) {
    LongSummaryStatistics span =
        LongStream.concat(
                panel.states().keySet().stream()
                    .mapToLong(Long::longValue)
                    .filter(unused -> panel.states().size() <= 8),
                panel.lines().get(0).points().stream()
                    .filter(point -> !point.isGap())
                    .mapToLong(point -> (long) point.value()))
            .summaryStatistics();
    if (span.getCount() > 0 && span.getMax() - span.getMin() <= 8) {
      style
          .setYAxisMin(span.getMin() - 0.2)
          .setYAxisMax(span.getMax() + 0.2)
          .setYAxisTickMarkSpacingHint(14);
      // XChart draws no labels at all if those of the two ends are equal, hence two kinds of blank.
      style.setYAxisTickLabelsFormattingFunction(
          value ->
              Math.abs(value - Math.rint(value)) > 1e-6
                  ? (value > span.getMax() ? "  " : " ")
                  : panel
                      .states()
                      .getOrDefault(Math.round(value), Long.toString(Math.round(value))));
    }
  }

  private void addLine(XYChart chart, Panel.Line line) {
    var colour = new Color(COLOURS.get(drawn++ % COLOURS.size()));
    List<Trace.Point> points = line.stepped() ? steps(line.points()) : line.points();
    if (points.stream().allMatch(Trace.Point::isGap)) {
      // A line that has no colour keeps the axes, and the entry in the legend.
      add(chart, line.name() + " (no data)", level(0))
          .setMarker(SeriesMarkers.NONE)
          .setLineColor(new Color(0, true));
      return;
    }
    XYSeries series = add(chart, line.name(), points);
    series
        .setLineColor(colour)
        .setLineStyle(new BasicStroke(1.4f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    series
        .setMarkerColor(colour)
        .setMarker(
            points.size() <= FEW_POINTS && !line.stepped()
                ? SeriesMarkers.CIRCLE
                : SeriesMarkers.NONE);
    // A sample between two gaps is part of no line, and it may be the spike that matters.
    List<Trace.Point> lone =
        IntStream.range(0, points.size())
            .filter(
                i ->
                    !points.get(i).isGap()
                        && (i == 0 || points.get(i - 1).isGap())
                        && (i == points.size() - 1 || points.get(i + 1).isGap()))
            .mapToObj(points::get)
            .toList();
    if (!lone.isEmpty()) {
      XYSeries dots =
          add(chart, line.name() + "\0", lone)
              .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter);
      dots.setMarkerColor(colour).setMarker(SeriesMarkers.CIRCLE).setShowInLegend(false);
    }
  }

  private static void markUncertain(XYChart chart, Panel panel) {
    List<Trace.Point> points =
        panel.lines().stream()
            .flatMap(line -> line.points().stream())
            .filter(point -> point.uncertain() && !point.isGap())
            .toList();
    if (!points.isEmpty()) {
      // The blank keeps it apart from a variable of that name.
      add(chart, " Uncertain", points)
          .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
          .setMarkerColor(Color.DARK_GRAY)
          .setMarker(SeriesMarkers.CROSS);
    }
  }

  private static List<Trace.Point> steps(List<Trace.Point> points) {
    List<Trace.Point> corners = new ArrayList<>();
    for (Trace.Point point : points) {
      if (!corners.isEmpty()) {
        corners.add(
            new Trace.Point(point.order(), point.time(), corners.get(corners.size() - 1).value()));
      }
      corners.add(point);
    }
    return corners;
  }

  private void addLimit(XYChart chart, String side, double value) {
    float[] dashes = side.equals("high") ? new float[] {8, 5} : new float[] {2, 4};
    XYSeries series =
        add(
            chart,
            "Limit " + Json.write(Json.of(value)).replaceFirst("\\.0$", "") + " (" + side + ")",
            level(value));
    series
        .setLineColor(new Color(LIMIT_COLOUR))
        .setLineStyle(
            new BasicStroke(1.4f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0));
    series.setMarker(SeriesMarkers.NONE);
  }

  private List<Trace.Point> level(double value) {
    return List.of(new Trace.Point(0, axis.start(), value), new Trace.Point(1, axis.end(), value));
  }

  private static XYSeries add(XYChart chart, String name, List<Trace.Point> points) {
    return chart.addSeries(
        name,
        points.stream().map(point -> Date.from(Ticks.instant(point.time()))).toList(),
        points.stream().map(Trace.Point::value).toList());
  }

  private static long millis(long time) {
    return Ticks.instant(time).toEpochMilli();
  }
}
