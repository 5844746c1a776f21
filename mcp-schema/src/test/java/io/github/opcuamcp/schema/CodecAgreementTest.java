package io.github.opcuamcp.schema;

import static io.github.opcuamcp.schema.Kiln.generate;
import static io.github.opcuamcp.schema.Kiln.id;
import static io.github.opcuamcp.schema.Kiln.type;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.core.value.JsonForm;
import io.github.opcuamcp.core.value.StructValue;
import io.github.opcuamcp.core.value.ValueCodec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded values go through core's binary encoder and its JSON writer, then meet their schema. */
class CodecAgreementTest {
  @Test
  void whatCoreWritesOfEveryBuiltInTypeValidates(@TempDir Path folder) {
    Map<Integer, List<String>> samples = new TreeMap<>();
    String table =
        """
        1 true false;2 -128 0;3 255 0;4 -32768;5 65535;6 -2147483648 0;7 4294967295;8 '-9223372036854775808' '0';9 '18446744073709551615';
        10 1.5 'NaN' 0;11 -0.0 '-Infinity' 1e300;12 '' 'ü' null;13 '2026-01-02T03:04:05.1234567Z' '9999-12-31T23:59:59Z' null;
        14 '72962b91-fa75-4ae6-8d28-b404dc7daf63' null;15 'YWJj' '' null;16 '<a/>' null;17 'i=1' 'nsu=urn:test:kiln%3Bs=x' null;18 'i=1' null;
        19 {} {'Code':2157641728};20 'Name' null;21 {'Locale':'en','Text':'x'} {} null;22 {'UaTypeId':'i=884','Low':1} null;
        23 {'UaType':6,'Value':1,'Status':{'Code':1073741824},'SourceTimestamp':'2026-01-02T03:04:05Z','SourcePicoseconds':5} {} null;
        24 {'UaType':6,'Value':[1,2],'Dimensions':[1,2]} {'UaType':12} null;25 {'SymbolicId':1,'InnerDiagnosticInfo':{'AdditionalInfo':'x'}} null;
        26 {'UaType':11,'Value':1} null;29 7;50 {'Scale':2,'Value':'12345'} null;256 3 0;884 {'High':2} {}""";
    for (String row : table.split(";\\s*")) {
      List<String> words = List.of(row.replace("%3B", ";").split(" "));
      samples.put(Integer.parseInt(words.get(0)), words.subList(1, words.size()));
    }
    String nodes =
        type(
                    "All",
                    "i=22",
                    samples.keySet().stream()
                        .flatMap(
                            type ->
                                Stream.of(-1, 1, 2)
                                    .map(
                                        rank ->
                                            "Name='F%d_%d' DataType='i=%d' ValueRank='%d'"
                                                .formatted(type, rank, type, rank)))
                        .toArray(String[]::new))
                .replace(
                    "</References>",
                    "<Reference ReferenceType='i=38'>ns=1;i=1</Reference></References>")
            + "<UAObject NodeId='ns=1;i=1' BrowseName='Default Binary'/>";
    SchemaPack pack = Kiln.pack(folder, Kiln.nodeSet(nodes));
    var codec =
        new ValueCodec(
            NamespaceMap.of(Kiln.URI),
            TypeSource.of(TypeModel.standard().with(pack.resolver().typesIn(Kiln.URI).toList())));
    try (var own = Kiln.tools(folder, pack)) {
      Predicate<JsonNode> compact = Validators.json(generate(own, id("All")));
      Predicate<JsonNode> verbose =
          Validators.json(generate(own, id("All"), "format", "JsonVerbose"));
      var random = new Random(6);
      for (int round = 0; round < 40; round++) {
        ObjectNode given = Json.object();
        samples.forEach(
            (type, values) -> {
              Supplier<String> any = () -> values.get(random.nextInt(values.size()));
              given.set("F" + type + "_-1", json(any.get()));
              given.set("F" + type + "_1", json("[" + any.get() + "]"));
              given.set(
                  "F" + type + "_2",
                  json("{'Array':[" + any.get() + "," + any.get() + "],'Dimensions':[2,1]}"));
            });
        given.removeIf(unused -> random.nextInt(4) == 0);
        StructValue value =
            codec.decode(
                (ExtensionObject)
                    codec
                        .read(given, NodeAddress.parse(id("All")), -1, JsonForm.COMPACT, "value")
                        .value());
        assertThat(compact).accepts(Json.parse(Json.write(codec.write(value, JsonForm.COMPACT))));
        assertThat(verbose).accepts(Json.parse(Json.write(codec.write(value, JsonForm.VERBOSE))));
      }
    }
  }
}
