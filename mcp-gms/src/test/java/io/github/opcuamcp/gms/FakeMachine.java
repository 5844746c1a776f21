package io.github.opcuamcp.gms;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.gms.internal.Gms;
import io.github.opcuamcp.testkit.FakeServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;

/**
 * A mocked server with one bare system, to which tests add nodes and methods. It describes none of
 * its DataTypes.
 */
final class FakeMachine {
  static final String SYSTEM = "ns=1;s=Cell";
  private static final String PREFIXES = "0-GTRMD";
  private static final Map<String, Integer> META_DATA_BITS =
      Map.of("IsPartial", 1, "IsSimulated", 2, "ResultState", 3, "JobId", 11, "CreationTime", 12);

  final FakeServer server =
      new FakeServer()
          .namespaces(
              Stream.concat(
                      Stream.of(FakeServer.NAMESPACE),
                      Stream.of('G', 'T', 'R', 'M', 'D').map(Gms.MODEL.namespaces()::get))
                  .toArray(String[]::new));
  final NodeId machines = server.nodes().node(id("M1001"), NodeClass.Object, name("M:Machines"));
  final NodeId cell;
  private final Map<NodeId, Function<List<Object>, Object>> methods = new ConcurrentHashMap<>();

  FakeMachine() {
    for (String pair : "G1002<T13 G1007<T50 G1012<T51 G1016<T29 G1017<T56 G1019<T3".split(" ")) {
      server.nodes().reference(id(pair.split("<")[1]), NodeIds.HasSubtype, id(pair.split("<")[0]));
    }
    cell = object(machines, "Cell", "G1002");
    server.on(
        CallRequest.class,
        request ->
            new CallResponse(
                FakeServer.good(),
                Stream.of(request.getMethodsToCall())
                    .map(this::answer)
                    .toArray(CallMethodResult[]::new),
                null));
  }

  /** The prefix {@code -} is the vendor's namespace. */
  static NodeId id(String prefixed) {
    return new NodeId(
        PREFIXES.indexOf(prefixed.charAt(0)), Integer.parseInt(prefixed.substring(1)));
  }

  static QualifiedName name(String text) {
    return text.indexOf(':') == 1
        ? new QualifiedName(PREFIXES.indexOf(text.charAt(0)), text.substring(2))
        : new QualifiedName(1, text);
  }

  private NodeId add(NodeId parent, String text, NodeClass nodeClass, String type) {
    QualifiedName name = name(text);
    var id =
        new NodeId(
            1,
            parent.getIdentifier() instanceof String path ? path + "." + name.name() : name.name());
    if (server.nodes().get(id, AttributeId.NodeClass).statusCode().isBad()) {
      server
          .nodes()
          .reference(parent, NodeIds.HasComponent, server.nodes().node(id, nodeClass, name));
      server.nodes().reference(id, NodeIds.HasTypeDefinition, id(type));
    }
    return id;
  }

  /** Adds the objects of a path that are not there yet. The last has the type. */
  NodeId object(NodeId parent, String path, String type) {
    int slash = path.lastIndexOf('/');
    return add(
        slash < 0 ? parent : object(parent, path.substring(0, slash), "058"),
        path.substring(slash + 1),
        NodeClass.Object,
        type);
  }

  NodeId variable(NodeId parent, String path, String type, Object value) {
    int slash = path.lastIndexOf('/');
    return server
        .nodes()
        .set(
            add(
                slash < 0 ? parent : object(parent, path.substring(0, slash), "058"),
                path.substring(slash + 1),
                NodeClass.Variable,
                type),
            AttributeId.Value,
            value);
  }

  NodeId variable(NodeId parent, String path, Object value) {
    return variable(parent, path, "063", value);
  }

  /** The behaviour returns the outputs as an array, or a StatusCode. */
  NodeId method(NodeId parent, String name, Function<List<Object>, Object> behaviour) {
    NodeId method = add(parent, name, NodeClass.Method, "00");
    methods.put(method, behaviour);
    return method;
  }

  static Object[] outputs(Object... values) {
    return values;
  }

  CallMethodResult answer(CallMethodRequest request) {
    Object outcome =
        methods
            .getOrDefault(
                request.getMethodId(), inputs -> new StatusCode(StatusCodes.Bad_MethodInvalid))
            .apply(Stream.of(request.getInputArguments()).map(Variant::value).toList());
    if (outcome instanceof CallMethodResult whole) {
      return whole;
    }
    return outcome instanceof StatusCode status
        ? new CallMethodResult(status, null, null, null)
        : new CallMethodResult(
            StatusCode.GOOD,
            null,
            null,
            Stream.of((Object[]) outcome).map(Variant::new).toArray(Variant[]::new));
  }

  /** A ResultDataType. */
  static ExtensionObject result(String resultId, Map<String, Object> metaData, Object... content) {
    ExtensionObject header =
        encode(
            "R5005",
            out -> {
              out.encodeUInt32(
                  uint(
                      metaData.keySet().stream()
                          .mapToInt(field -> 1 << META_DATA_BITS.get(field))
                          .sum()));
              out.encodeString(resultId);
              metaData.keySet().stream()
                  .sorted(Comparator.comparing(META_DATA_BITS::get))
                  .map(metaData::get)
                  .forEach(
                      value -> {
                        if (value instanceof Boolean flag) {
                          out.encodeBoolean(flag);
                        } else if (value instanceof Integer number) {
                          out.encodeInt32(number);
                        } else if (value instanceof Instant time) {
                          out.encodeDateTime(new DateTime(time));
                        } else {
                          out.encodeString((String) value);
                        }
                      });
            });
    return encode(
        "R5008",
        out -> {
          out.encodeExtensionObject(header);
          out.encodeInt32(content.length);
          Stream.of(content).map(Variant::new).forEach(out::encodeVariant);
        });
  }

  static ExtensionObject encode(String encoding, Consumer<OpcUaBinaryEncoder> fields) {
    ByteBuf body = Unpooled.buffer();
    fields.accept(new OpcUaBinaryEncoder(DefaultEncodingContext.INSTANCE).setBuffer(body));
    return ExtensionObject.of(ByteString.of(ByteBufUtil.getBytes(body)), id(encoding));
  }

  ToolSet.Builder builder(CoreSettings.Builder settings) {
    return ToolSet.builder()
        .add(new GmsPack())
        .settings(settings.build())
        .lend(server.lend("fake"));
  }

  /** The service requests that a call makes. */
  int requestsOf(Runnable call) {
    server.forgetRequests();
    call.run();
    return server.requests(UaRequestMessageType.class).size();
  }
}
