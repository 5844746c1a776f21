package io.github.opcuamcp.bench;

final class AnswersBench {
  private AnswersBench() {}

  static void run(Table table) throws Exception {}
}
