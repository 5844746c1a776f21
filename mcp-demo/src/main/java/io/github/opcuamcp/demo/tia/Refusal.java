package io.github.opcuamcp.demo.tia;

import static java.util.Objects.requireNonNull;

/** An error answer of the simulator. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String kind;

  Refusal(int status, String kind, String text) {
    super(text);
    this.status = status;
    this.kind = kind;
  }

  static Refusal badRequest(String text) {
    return new Refusal(400, "bad_request", text);
  }

  static Refusal notFound(String what, String name) {
    return new Refusal(404, "not_found", "There is no " + what + " '" + name + "'.");
  }

  static Refusal conflict(String text) {
    return new Refusal(409, "conflict", text);
  }

  /** What the bridge answers when Openness throws. */
  static Refusal openness(String text) {
    return new Refusal(500, "openness", text);
  }

  int status() {
    return status;
  }

  String kind() {
    return kind;
  }

  String text() {
    return requireNonNull(getMessage());
  }
}
