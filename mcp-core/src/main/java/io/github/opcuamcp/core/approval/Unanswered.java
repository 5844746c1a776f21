package io.github.opcuamcp.core.approval;

import io.github.opcuamcp.core.internal.Internal;

/** A client was asked, and gave neither a yes nor a no. The message reads on from "The client". */
@Internal
public final class Unanswered extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unanswered(String whatHappened) {
    super(whatHappened);
  }
}
