package io.github.opcuamcp.demo.tour;

final class HistoryChapter {
  private HistoryChapter() {}

  static void tell(Visitor visitor) {}
}
