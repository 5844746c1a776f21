package io.github.opcuamcp.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.internal.host.disk.SharedFiles;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.CoreSettings;
import jakarta.inject.Inject;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The default sink: hash-chained JSON Lines, forced to disk, which several processes can share. */
public final class AuditFile implements AuditSink {
  private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);
  private static final Pattern LAST = Pattern.compile("1 ([0-9a-f]{64})\\s*");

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
    SharedFiles.locked(
        file,
        out -> {
          remember(append(out, record.toJson()));
          return true;
        });
  }

  /** Beside the log, its format version and last hash, which outlast a rotation. */
  private Path lastHashFile() {
    return file.resolveSibling("." + file.getFileName() + ".last");
  }

  private void remember(String hash) {
    try (var out = new RandomAccessFile(lastHashFile().toFile(), "rw")) {
      out.write(("1 " + hash + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      LOG.warn("The next audit file cannot name this one's last hash: {}", e.toString());
    }
  }

  private Optional<String> earlierFilesHash() {
    try (var in = new FileInputStream(lastHashFile().toFile())) {
      return Optional.of(LAST.matcher(new String(in.readNBytes(100), UTF_8)))
          .filter(Matcher::matches)
          .map(found -> found.group(1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Gives the new record's hash. */
  private String append(RandomAccessFile out, ObjectNode record) throws IOException {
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
        ObjectNode linked = Json.object();
        if (last < 0) {
          earlierFilesHash().ifPresent(hash -> linked.put("follows", hash));
        }
        ChainedLine line = previous.next(linked.setAll(record), torn);
        out.write((start + line.text() + "\n").getBytes(UTF_8));
        out.getFD().sync();
        return line.hash();
      }
    }
  }
}
