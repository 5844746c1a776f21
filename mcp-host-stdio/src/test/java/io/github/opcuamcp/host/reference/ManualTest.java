package io.github.opcuamcp.host.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual's snippets and links true. */
class ManualTest {
  static final Path ROOT = Path.of(System.getProperty("project.root"));

  private static List<Path> files(String suffix) throws IOException {
    try (Stream<Path> tree = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(tree, Stream.of(ROOT.resolve("README.md")))
          .filter(
              file ->
                  file.toString().endsWith(suffix)
                      && !ROOT.relativize(file).toString().contains("target"))
          .toList();
    }
  }

  private static List<String> found(Path page, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  @Test
  void everyJavaSnippetIsPartOfAnExampleThatIsCompiled() throws IOException {
    var sources = new StringBuilder();
    for (Path source : files(".java")) {
      sources.append(Files.readString(source).replaceAll("\\s", ""));
    }
    for (Path page : files(".md")) {
      assertThat(found(page, "(?s)```java\n(.*?)```"))
          .as("%s", page)
          .allMatch(snippet -> sources.indexOf(snippet.replaceAll("\\s", "")) >= 0);
    }
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    for (Path page : files(".md")) {
      assertThat(found(page, "]\\((?!https?:|#)([^)#\\s]+)[^)\\s]*\\)"))
          .as("%s", page)
          .allMatch(link -> Files.exists(page.resolveSibling(link)));
    }
  }

  @Test
  void theSettingsPagesExampleIsValid(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("settings.yaml"),
            found(ROOT.resolve("docs/settings.md"), "(?s)```yaml\n(.*?)```").get(0));
    assertThat(
            Settings.of(CommandLine.parse(List.of("--config", file.toString())), Map.of())
                .core()
                .build()
                .servers())
        .isNotEmpty();
  }
}
