package io.github.opcuamcp.bench;

final class HttpBench {
  private HttpBench() {}

  static void run(Table table) throws Exception {}
}
