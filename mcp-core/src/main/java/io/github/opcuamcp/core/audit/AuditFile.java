package io.github.opcuamcp.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.settings.CoreSettings;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The default sink: hash-chained JSON Lines, forced to disk, which several processes can share. */
public final class AuditFile implements AuditSink {
  private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);
  private static final Duration LOCK_WAIT = Duration.ofSeconds(10);

  private final Path file;

  public AuditFile(Path file) {
    this.file = file.toAbsolutePath().normalize();
  }

  @Inject
  AuditFile(CoreSettings settings) {
    this(settings.stateDir().resolve("audit.jsonl"));
  }

  @Override
  public void record(AuditRecord record) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    // Closing any handle of a file drops the whole process's POSIX lock on it, so all tool sets in
    // a
    // JVM take turns. An interned string is the one monitor that spans class loaders.
    Object turn = ("opcua-mcp audit " + file).intern();
    synchronized (turn) {
      // Not a FileChannel's read and write: an interrupt would close it in the middle of a record.
      try (var out = new RandomAccessFile(file.toFile(), "rw")) {
        lock(out);
        append(out, record.toJson());
      }
    }
  }

  private void lock(RandomAccessFile out) throws IOException {
    long end = System.nanoTime() + LOCK_WAIT.toNanos();
    // A byte far past the end, because on Windows a lock also keeps readers out.
    while (out.getChannel().tryLock(Long.MAX_VALUE - 1, 1, false) == null) {
      if (System.nanoTime() - end > 0) {
        throw new IOException(file + " stays locked by another process");
      }
      Uninterruptibles.sleepUninterruptibly(2, TimeUnit.MILLISECONDS);
    }
  }

  private void append(RandomAccessFile out, ObjectNode record) throws IOException {
    long length = out.length();
    for (long window = 8192; ; window *= 8) {
      byte[] tail = new byte[Math.toIntExact(Math.min(window, length))];
      out.seek(length - tail.length);
      out.readFully(tail);
      boolean whole = tail.length == length;
      List<String> lines =
          new String(tail, UTF_8)
              .lines()
              .skip(whole ? 0 : 1)
              .filter(line -> !line.isBlank())
              .toList();
      int last = lines.size() - 1;
      while (last >= 0 && ChainedLine.parse(lines.get(last)).isEmpty()) {
        last--;
      }
      if (last >= 0 || whole) {
        ChainedLine previous =
            last < 0 ? ChainedLine.START : ChainedLine.parse(lines.get(last)).orElseThrow();
        List<String> torn = lines.subList(last + 1, lines.size());
        if (!torn.isEmpty()) {
          LOG.warn(
              "{} ends in a torn record after record {}; it is kept and the chain goes on",
              file,
              previous.sequence());
        }
        String start = length == 0 || tail[tail.length - 1] == '\n' ? "" : "\n";
        out.write((start + previous.next(record, torn).text() + "\n").getBytes(UTF_8));
        out.getFD().sync();
        return;
      }
    }
  }
}
