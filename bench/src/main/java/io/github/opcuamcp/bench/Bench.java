package io.github.opcuamcp.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the named groups of benchmarks, or all of them, and prints one table. */
public final class Bench {
  /** A group of measurements. */
  @FunctionalInterface
  interface Group {
    void run(Table table) throws Exception;
  }

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, Group> groups = new LinkedHashMap<>();
    groups.put("client", ClientBench::run);
    groups.put("size", SizeBench::run);
    groups.put("read", ReadBench::run);
    groups.put("requests", RequestBench::run);
    groups.put("walk", WalkBench::run);
    groups.put("history", HistoryBench::run);
    groups.put("schema", SchemaBench::run);
    groups.put("tia", TiaBench::run);
    groups.put("simaticml", SimaticMlBench::run);
    groups.put("machine", MachineBench::run);
    groups.put("recorder", RecorderBench::run);
    groups.put("answers", AnswersBench::run);
    groups.put("program", ProgramBench::run);
    groups.put("http", HttpBench::run);
    var table = new Table(System.out);
    List<String> names = arguments.length == 0 ? List.copyOf(groups.keySet()) : List.of(arguments);
    groups.put("soak", Soak::run);
    for (String name : names) {
      Optional.ofNullable(groups.get(name))
          .orElseThrow(() -> new IllegalArgumentException("The groups are " + groups.keySet()))
          .run(table);
    }
    System.exit(0);
  }
}
