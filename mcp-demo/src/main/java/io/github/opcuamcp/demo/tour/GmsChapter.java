package io.github.opcuamcp.demo.tour;

final class GmsChapter {
  private GmsChapter() {}

  static void tell(Visitor visitor) {}
}
