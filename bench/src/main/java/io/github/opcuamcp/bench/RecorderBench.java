package io.github.opcuamcp.bench;

final class RecorderBench {
  private RecorderBench() {}

  static void run(Table table) throws Exception {}
}
