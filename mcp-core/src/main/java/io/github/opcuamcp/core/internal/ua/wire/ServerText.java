package io.github.opcuamcp.core.internal.ua.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.collect.MapMaker;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One server's strings, to and from bytes without loss. OPC UA says UTF-8, yet controllers send the
 * code page of their panel, and a replacement character written back would destroy the text.
 *
 * <p>A byte that is no text stands as a mark, such as {@code ⟦D6⟧}, which encodes to that byte
 * again. No character set is guessed. With one from the settings, text that is not UTF-8 is read in
 * it, and new text is written in it.
 */
public final class ServerText {
  private static final char OPEN = '⟦';
  private static final Pattern MARK = Pattern.compile("⟦([89A-F][0-9A-F])⟧");

  /** For a server without a character set. It holds no state. */
  public static final ServerText UTF8 = new ServerText(Optional.empty());

  private final Optional<Charset> charset;

  // A server may mix both encodings. Weak keys compare by identity, so the very string that came
  // goes back as it came.
  private final Map<String, byte[]> received = new MapMaker().weakKeys().makeMap();

  public ServerText(Optional<Charset> charset) {
    this.charset = charset.filter(given -> !given.equals(UTF_8));
  }

  public Optional<Charset> charset() {
    return charset;
  }

  public static boolean hasMarks(String text) {
    return text.indexOf(OPEN) >= 0 && MARK.matcher(text).find();
  }

  /** As {@link #hasMarks(String)}, without decoding a text that has none. */
  public static boolean hasMarks(byte[] utf8) {
    // The bracket is E2 9F A6, so a look at every third byte meets one of them.
    for (int i = 0; i < utf8.length; i += 3) {
      byte next = utf8[i];
      if (next < 0 && (next == (byte) 0xE2 || next == (byte) 0x9F || next == (byte) 0xA6)) {
        return hasMarks(new String(utf8, UTF_8));
      }
    }
    return false;
  }

  /** True if text that was decoded as UTF-8 needs no second look. */
  boolean isPlain(String text) {
    return charset.isEmpty()
        ? text.indexOf('\uFFFD') < 0 && text.indexOf(OPEN) < 0
        : CharMatcher.ascii().matchesAllOf(text);
  }

  public String decode(byte[] bytes) {
    if (charset.isEmpty()) {
      return decode(bytes, UTF_8);
    }
    String text = decode(bytes, Utf8.isWellFormed(bytes) ? UTF_8 : charset.get());
    received.put(text, bytes);
    return text;
  }

  private static String decode(byte[] bytes, Charset charset) {
    CharsetDecoder decoder = charset.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer run = CharBuffer.allocate(bytes.length);
    var text = new StringBuilder();
    while (in.hasRemaining()) {
      boolean broken = decoder.decode(in, run.clear(), true).isError();
      // Text that really holds a mark has its bracket spelt in bytes.
      text.append(MARK.matcher(run.flip()).replaceAll("⟦E2⟧⟦9F⟧⟦A6⟧$1⟧"));
      if (broken) {
        byte bad = in.get();
        text.append(bad < 0 ? "⟦%02X⟧".formatted(bad) : Character.toString(bad));
      }
    }
    return text.toString();
  }

  /** False for new text that the server's character set cannot hold. */
  public boolean canEncode(String text) {
    return charset.isEmpty()
        || charset.get().newEncoder().canEncode(MARK.matcher(text).replaceAll(""));
  }

  public byte[] encode(String text) {
    byte[] original = charset.isEmpty() ? null : received.get(text);
    if (original != null) {
      return original;
    }
    Charset target = charset.filter(unused -> canEncode(text)).orElse(UTF_8);
    if (text.indexOf(OPEN) < 0) {
      return text.getBytes(target);
    }
    var bytes = new ByteArrayOutputStream();
    int from = 0;
    for (Matcher mark = MARK.matcher(text); mark.find(); from = mark.end()) {
      bytes.writeBytes(text.substring(from, mark.start()).getBytes(target));
      bytes.write(Integer.parseInt(mark.group(1), 16));
    }
    bytes.writeBytes(text.substring(from).getBytes(target));
    return bytes.toByteArray();
  }
}
