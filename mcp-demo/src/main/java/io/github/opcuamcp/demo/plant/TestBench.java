package io.github.opcuamcp.demo.plant;

import static io.github.opcuamcp.demo.plant.PlantNamespace.writable;
import static io.github.opcuamcp.demo.plant.PlantTypes.field;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import java.util.List;
import java.util.UUID;
import org.eclipse.milo.opcua.sdk.core.AccessLevel;
import org.eclipse.milo.opcua.sdk.server.nodes.UaVariableNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;

/** A commissioning bench with a writable variable of each kind, and plain tags in any number. */
final class TestBench {
  private static final int TAGS_PER_FOLDER = 100;

  private TestBench() {}

  static void build(PlantNamespace plant, int extraTags) {
    NodeId bench = plant.object(NodeIds.ObjectsFolder, "Bench", "Commissioning bench");
    List<Object> scalars =
        List.of(
            true,
            (byte) -128,
            ubyte(255),
            (short) -300,
            ushort(65535),
            -70_000,
            uint(4_000_000_000L),
            Long.MIN_VALUE,
            ULong.MAX,
            0.1f,
            Math.PI,
            "Größe ±5 µm",
            new DateTime(133_000_000_001_234_567L),
            UUID.nameUUIDFromBytes(new byte[0]),
            ByteString.of(new byte[] {0, -1, 16}),
            new XmlElement("<a b=\"1\"/>"),
            bench,
            bench.expanded(),
            new StatusCode(StatusCodes.Bad_OutOfRange),
            plant.name("Bore"),
            new LocalizedText(null, "Bereit"));
    for (Object value : scalars) {
      OpcUaDataType type = new Variant(value).getDataType().orElseThrow();
      writable(plant.variable(bench, type.name(), type.getNodeId(), value));
    }
    writable(plant.variable(bench, "Duration", NodeIds.Duration, 250.5));
    writable(plant.variable(bench, "Number", NodeIds.Number, ushort(42)));
    writable(
        plant.variable(bench, "Profile", NodeIds.Float, new Float[] {1.5f, Float.NaN, -0.25f}));
    writable(plant.variable(bench, "Labels", NodeIds.String, new String[] {"a", null, ""}));
    writable(
        plant.variable(
            bench, "Grid", NodeIds.Int32, Matrix.ofInt32(new Integer[][] {{1, 2, 3}, {4, 5, 6}})));
    writable(plant.variable(bench, "Window", NodeIds.Range, new Range(-1.0, 1.0)));
    writable(plant.variable(bench, "Atmosphere", plant.id("Types.Atmosphere"), 2));
    var types = new PlantTypes(plant);
    NodeId reading =
        types.structure(
            "Reading",
            StructureType.Union,
            field("Number", NodeIds.Double),
            field("Text", NodeIds.String));
    writable(
        plant.variable(
            bench,
            "Reading",
            reading,
            types.value(
                reading,
                out -> {
                  out.encodeUInt32(uint(2));
                  out.encodeString("over range");
                })));
    UaVariableNode command = plant.variable(bench, "Command", NodeIds.Int16, (short) 0);
    command.setAccessLevel(AccessLevel.toValue(AccessLevel.CurrentWrite));
    command.setUserAccessLevel(AccessLevel.toValue(AccessLevel.CurrentWrite));
    if (extraTags > 0) {
      tags(plant, plant.folder(NodeIds.ObjectsFolder, "Tags"), extraTags);
    }
  }

  private static void tags(PlantNamespace plant, NodeId root, int count) {
    for (int first = 0; first < count; first += TAGS_PER_FOLDER) {
      NodeId folder = plant.folder(root, "Group" + first / TAGS_PER_FOLDER);
      for (int i = first; i < Math.min(count, first + TAGS_PER_FOLDER); i++) {
        plant.variable(folder, "Tag" + i, NodeIds.Double, i * 0.5);
      }
    }
  }
}
