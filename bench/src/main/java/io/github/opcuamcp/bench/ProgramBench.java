package io.github.opcuamcp.bench;

final class ProgramBench {
  private ProgramBench() {}

  static void run(Table table) throws Exception {}
}
