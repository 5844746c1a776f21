package io.github.opcuamcp.tia.simaticml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.source.SourceObject;
import io.github.opcuamcp.tia.internal.plc.source.Sources;
import io.github.opcuamcp.tia.internal.plc.source.SyntaxError;
import io.github.opcuamcp.tia.internal.plc.source.TextResources;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads the files of a program, SimaticML or source, for the tools and the command line. */
@Internal
public final class ProgramFiles {
  /** The most files that a folder may hold. */
  public static final int MAX_FILES = 20_000;

  private static final Pattern SOURCE = Pattern.compile("(?is).*\\.(scl|awl|stl|db|udt|s7dcl)");

  private final Function<String, byte[]> files;
  private final Predicate<String> exists;
  private final Charset charset;

  /**
   * Reads through the given functions, which throw {@link ToolException}.
   *
   * @param charset of sources that have no byte order mark; UTF-8 if it is empty
   */
  public ProgramFiles(
      Function<String, byte[]> files, Predicate<String> exists, Optional<String> charset) {
    this.files = files;
    this.exists = exists;
    try {
      this.charset = charset.map(Charset::forName).orElse(UTF_8);
    } catch (IllegalArgumentException e) {
      throw ToolException.invalidArgument(
              "charset", "must name a character set, such as windows-1252")
          .withCause(e);
    }
  }

  public static boolean holdsProgram(String path) {
    return isSource(path) || Names.key(path).endsWith(".xml");
  }

  private static boolean isSource(String path) {
    return SOURCE.matcher(path).matches();
  }

  /** Text that came without a file. */
  static SimaticMl parse(String text, String name) {
    return Sources.looksLikeSource(text)
        ? SimaticMl.of(objects(text, name, Map.of()), name)
        : SimaticMl.parse(text, name);
  }

  /** The file in canonical form. */
  public SimaticMl read(String path) {
    byte[] bytes = files.apply(path);
    if (isSource(path)) {
      return SimaticMl.of(source(path, bytes, true), path);
    }
    // A pipe's name tells nothing.
    return holdsProgram(path) ? SimaticMl.parse(bytes, path) : parse(decode(bytes, path), path);
  }

  /** The file as text, or only one block or network of it. */
  public String show(String path, Optional<String> block, Optional<Integer> network) {
    return read(path).select(block).text(network);
  }

  /** What the file's objects do. SIMATIC SD's texts are only read if they are wanted. */
  public List<Block> blocks(String path, boolean withTexts) {
    byte[] bytes = files.apply(path);
    return isSource(path)
        ? source(path, bytes, withTexts).stream().map(SourceObject::block).toList()
        : BlockReader.read(SimaticMl.parse(bytes, path), path);
  }

  /** Compares two folders' files, object by object, wherever each is kept. */
  public Comparison diff(List<String> left, List<String> right) {
    return FolderDiff.between(left, right, this);
  }

  /** Empty if a source holds only comments. */
  Optional<SimaticMl> readIfAny(String path) {
    if (!isSource(path)) {
      return Optional.of(read(path));
    }
    return Optional.of(source(path, files.apply(path), true))
        .filter(objects -> !objects.isEmpty())
        .map(objects -> SimaticMl.of(objects, path));
  }

  private List<SourceObject> source(String path, byte[] bytes, boolean withTexts) {
    Map<String, String> texts = Map.of();
    if (withTexts && Names.key(path).endsWith(".s7dcl")) {
      String resource =
          path.substring(0, path.length() - 3) + (path.endsWith("DCL") ? "RES" : "res");
      try {
        texts =
            exists.test(resource)
                ? TextResources.read(decode(files.apply(resource), resource))
                : texts;
      } catch (SyntaxError e) {
        throw refusal(e, resource);
      }
    }
    return objects(decode(bytes, path), path, texts);
  }

  private static List<SourceObject> objects(String text, String name, Map<String, String> texts) {
    SimaticMl.checkSize(text.length(), name);
    try {
      return Sources.parse(text, name, texts);
    } catch (SyntaxError e) {
      throw refusal(e, name);
    }
  }

  private static ToolException refusal(SyntaxError error, String file) {
    return new ToolException(
            error.isPastLimit() ? ErrorKind.LIMIT_EXCEEDED : ErrorKind.INVALID_ARGUMENT,
            Texts.oneLine(file + ", " + error.getMessage()) + ".")
        .withHint(
            error.isPastLimit()
                ? "Split the block or the file."
                : "Correct the source there, or generate it again in TIA Portal.")
        .withCause(error);
  }

  private String decode(byte[] bytes, String path) {
    SimaticMl.checkSize(bytes.length, path);
    boolean utf8 = SimaticMl.hasUtf8Mark(bytes);
    Charset used = SimaticMl.hasUtf16Mark(bytes) ? StandardCharsets.UTF_16 : utf8 ? UTF_8 : charset;
    try {
      return SimaticMl.decode(bytes, used);
    } catch (CharacterCodingException e) {
      throw Unreadable.invalid(
              "is not "
                  + used
                  + " text. If it is in a legacy code page, pass charset, such as windows-1252",
              "Pass charset, or save the file as UTF-8.")
          .about(path);
    }
  }
}
