package io.github.opcuamcp.demo.tour;

final class TiaChapter {
  private TiaChapter() {}

  static void tell(Visitor visitor) {}
}
