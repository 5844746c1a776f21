package io.github.opcuamcp.bench;

final class SchemaBench {
  private SchemaBench() {}

  static void run(Table table) throws Exception {}
}
