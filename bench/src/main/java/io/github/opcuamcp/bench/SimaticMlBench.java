package io.github.opcuamcp.bench;

final class SimaticMlBench {
  private SimaticMlBench() {}

  static void run(Table table) throws Exception {}
}
