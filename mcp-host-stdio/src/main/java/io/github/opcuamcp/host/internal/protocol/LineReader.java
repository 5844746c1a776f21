package io.github.opcuamcp.host.internal.protocol;

import io.github.opcuamcp.core.internal.call.rpc.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Splits input into lines, and holds no more than the limit of any one. */
public final class LineReader {
  private static final int MAX_BYTES = 8 << 20;
  public static final Message.Bounds BOUNDS = new Message.Bounds("line", MAX_BYTES, 500_000);

  /** A line, or the start of one that was too long. */
  public record Line(ByteBuffer bytes, boolean whole) {}

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int start;
  private int end;

  public LineReader(InputStream in) {
    this.in = in;
  }

  /** Empty at the end of the input. */
  public Optional<Line> next() throws IOException {
    var line = new ByteArrayOutputStream(256);
    boolean whole = true;
    while (true) {
      if (start == end) {
        start = 0;
        end = Math.max(0, in.read(buffer));
        if (end == 0) {
          return line.size() == 0
              ? Optional.empty()
              : Optional.of(new Line(ByteBuffer.wrap(line.toByteArray()), whole));
        }
      }
      int stop = start;
      while (stop < end && buffer[stop] != '\n') {
        stop++;
      }
      whole &= line.size() + stop - start <= MAX_BYTES;
      if (whole) {
        line.write(buffer, start, stop - start);
      }
      start = Math.min(end, stop + 1);
      if (stop < end) {
        return Optional.of(new Line(ByteBuffer.wrap(line.toByteArray()), whole));
      }
    }
  }
}
