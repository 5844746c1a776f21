package io.github.opcuamcp.bench;

final class HistoryBench {
  private HistoryBench() {}

  static void run(Table table) throws Exception {}
}
