package io.github.opcuamcp.tia.internal.bridge.rows;

import static java.util.Objects.requireNonNullElse;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the blocks that SCL or STL text would create or replace. It errs towards too many. */
final class DeclaredBlocks {
  // The name is not consumed: after a comment that ends in "function", it is the next keyword.
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?i)\\b(?:FUNCTION_BLOCK|FUNCTION|ORGANIZATION_BLOCK|DATA_BLOCK)"
              + "(?=\\s*+(?:\"([^\"\\r\\n]{1,500}+)\"|(\\w{1,500}+)))",
          Pattern.UNICODE_CHARACTER_CLASS);
  // Quoted text is matched too, as a comment cannot start within it.
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile(
          "(?s)(\"[^\"\\r\\n]*+\"|'[^'\\r\\n]*+')|//[^\\r\\n]*+"
              + "|\\(\\*.*?(?:\\*\\)|\\z)|\\(/\\*.*?(?:\\*/\\)|\\z)|\\{[^}]*+}?");

  private DeclaredBlocks() {}

  /** Reads the text with and without its comments, so that neither reading can hide a block. */
  static Set<String> in(String source) {
    String bare =
        QUOTED_OR_COMMENT
            .matcher(source)
            .replaceAll(found -> Matcher.quoteReplacement(requireNonNullElse(found.group(1), " ")));
    return Stream.of(source, bare)
        .flatMap(text -> DECLARATION.matcher(text).results())
        .map(found -> requireNonNullElse(found.group(1), found.group(2)))
        .collect(Collectors.toSet());
  }
}
