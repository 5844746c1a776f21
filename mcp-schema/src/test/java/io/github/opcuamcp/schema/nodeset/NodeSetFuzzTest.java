package io.github.opcuamcp.schema.nodeset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.schema.Kiln;
import io.github.opcuamcp.schema.Validators;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.format.SchemaGenerators;
import io.github.opcuamcp.schema.internal.tools.Catalog;
import io.github.opcuamcp.schema.model.SchemaLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutated NodeSets give documents or clear refusals. {@code -Dfuzz.rounds=N} runs more of them. */
class NodeSetFuzzTest {
  private static final Pattern VALUE =
      Pattern.compile("(?<==\")[^\"]*(?=\")|(?<=>)[^<>\\s][^<>]*(?=<)");
  private static final List<String> ODD =
      List.of(
          "",
          " ",
          "0",
          "-1",
          "-3",
          "2",
          "33",
          "64",
          "99999999999999999999",
          "true",
          "i=0",
          "i=22",
          "i=24",
          "i=26",
          "i=28",
          "i=29",
          "i=9",
          "i=50",
          "i=94",
          "i=256",
          "i=296",
          "i=12755",
          "i=12756",
          "ns=9;i=1",
          "nsu=x;i=1",
          "ns=1;g=0",
          "ns=1;b=!",
          "1:",
          "9:x",
          "1:ListOfStep",
          "1:Step",
          "EnumStrings",
          "EnumValues",
          "OptionSetValues",
          "SwitchField",
          "UaTypeId",
          "&#10;",
          "&#x85;",
          "&#x1F4D0;",
          "a b%#",
          "http://opcfoundation.org/UA/",
          "http://www.w3.org/2000/xmlns/",
          "http://www.w3.org/XML/1998/namespace",
          "x".repeat(5000),
          "<!DOCTYPE a [",
          "<b/>");

  private static byte[] mutate(String clean, Random random) {
    String text = clean;
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      List<MatchResult> values = VALUE.matcher(text).results().toList();
      MatchResult at = values.get(random.nextInt(values.size()));
      List<String> lines = new ArrayList<>(text.lines().toList());
      String line = lines.get(random.nextInt(lines.size()));
      text =
          switch (random.nextInt(6)) {
            case 0, 1 ->
                text.substring(0, at.start())
                    + ODD.get(random.nextInt(ODD.size()))
                    + text.substring(at.end());
            case 2 ->
                text.substring(0, at.start())
                    + values.get(random.nextInt(values.size())).group()
                    + text.substring(at.end());
            case 3 ->
                at.group().length() < 3
                    ? text
                    : text.replace(at.group(), ODD.get(random.nextInt(ODD.size())));
            case 4 -> text.replace(line + "\n", "");
            default -> {
              lines.add(
                  random.nextInt(lines.size()),
                  random.nextInt(8) == 0 ? ODD.get(random.nextInt(ODD.size())) : line);
              yield String.join("\n", lines);
            }
          };
    }
    byte[] bytes = text.getBytes(random.nextInt(10) == 0 ? StandardCharsets.UTF_16 : UTF_8);
    for (int flips = random.nextInt(5) == 0 ? 1 + random.nextInt(3) : 0; flips > 0; flips--) {
      bytes[random.nextInt(random.nextBoolean() ? 60 : bytes.length)] = (byte) random.nextInt(256);
    }
    return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }

  @Test
  void onlyDocumentsAndClearRefusalsComeOut(@TempDir Path folder) throws IOException {
    String clean = Kiln.xml();
    int rounds = Integer.getInteger("fuzz.rounds", 300);
    int documents = 0;
    Map<String, Integer> failures = new TreeMap<>();
    for (int seed = 0; seed < rounds; seed++) {
      Path file =
          Files.write(
              folder.resolve("fuzz.xml"),
              mutate(clean, new Random(new SplittableRandom(seed).nextLong())));
      try {
        documents += generateAll(NodeSets.read(List.of(file)), seed);
      } catch (NodeSetException e) {
        if (!e.getMessage().startsWith(file.toString())
            || e.getMessage().matches("(?s).*(Exception|null$|https?://www.w3.org/TR/).*")) {
          failures.putIfAbsent(e.getMessage().replaceAll("\\d+", ""), seed);
        }
      } catch (RuntimeException | AssertionError e) {
        failures.putIfAbsent(Json.excerpt(e.toString()) + " at " + e.getStackTrace()[0], seed);
      }
    }
    assertThat(failures).as("Each failure and its first seed").isEmpty();
    assertThat(documents).isGreaterThan(rounds / 2);
  }

  private static int generateAll(NodeSets types, int seed) throws IOException {
    int documents = 0;
    Catalog catalog = Catalog.registered(SchemaLimits.CEILING, types);
    List<DataType> all = types.namespaces().stream().flatMap(types::typesIn).toList();
    for (int i = 0; i < all.size(); i++) {
      SchemaFormat format = List.of(SchemaFormat.values()).get((seed + i) % 4);
      var out = new ByteArrayOutputStream();
      try {
        SchemaGenerators.builtIn()
            .get(format)
            .write(
                i == 0 ? catalog.ofNamespace(all.get(i).id()) : catalog.ofType(all.get(i).id()),
                out);
      } catch (ToolException e) {
        assertThat(e.statusCode()).isPresent();
        continue;
      }
      if (format.mediaType().endsWith("xml")) {
        Validators.parse(out.toString(UTF_8));
      } else {
        java.net.URI.create(Json.parse(out.toString(UTF_8)).get("$id").asText());
      }
      documents++;
    }
    return documents;
  }
}
