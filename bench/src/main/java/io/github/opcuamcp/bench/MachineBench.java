package io.github.opcuamcp.bench;

final class MachineBench {
  private MachineBench() {}

  static void run(Table table) throws Exception {}
}
