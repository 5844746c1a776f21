package io.github.opcuamcp.core.transfer;

import io.github.opcuamcp.core.tool.ToolException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Fails as soon as a file would pass the transfer limit. */
final class LimitedOutput extends FilterOutputStream {
  private final long limit;
  private long written;

  LimitedOutput(OutputStream out, long limit) {
    super(out);
    this.limit = limit;
  }

  static ToolException tooLarge(long limit) {
    return ToolException.limitExceeded(
        "The file is larger than the transfer limit of " + limit + " bytes.",
        "Ask for less, or have the operator raise --max-transfer-bytes.");
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    written += length;
    if (written > limit) {
      throw tooLarge(limit);
    }
    out.write(bytes, offset, length);
  }
}
