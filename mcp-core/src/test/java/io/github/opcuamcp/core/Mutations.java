package io.github.opcuamcp.core;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded damage to valid texts, for fuzzing parsers. {@code -Dfuzz.rounds} runs it for longer. */
public final class Mutations {
  private static final List<String> PIECES =
      List.of(
          "",
          ";",
          "=",
          "%",
          "%3",
          "-",
          "0",
          "99999999999",
          "4294967296",
          "65536",
          "1e999999999",
          "-1",
          "null",
          "[]",
          "{}",
          "[[",
          "\"",
          "\\ud800",
          "\ud83d",
          "\0",
          " ",
          ",",
          ":",
          "ns=",
          "nsu=",
          "svr=",
          "true",
          "2147483647",
          "1.5",
          "\"NaN\"",
          "[1]",
          "\"UaType\":",
          "22",
          "24",
          "25");

  private Mutations() {}

  public static Stream<String> of(List<String> seeds) {
    var random = new Random(7);
    return Stream.generate(
            () -> {
              var text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
              for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int from = random.nextInt(text.length() + 1);
                String other = seeds.get(random.nextInt(seeds.size()));
                text.replace(
                    from,
                    Math.min(text.length(), from + random.nextInt(4)),
                    random.nextInt(5) == 0
                        ? other.substring(random.nextInt(other.length()))
                        : PIECES.get(random.nextInt(PIECES.size())));
              }
              return text.toString();
            })
        .limit(Integer.getInteger("fuzz.rounds", 5000));
  }
}
