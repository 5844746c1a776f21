package io.github.opcuamcp.demo.plant;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.server.EndpointConfig;
import org.eclipse.milo.opcua.sdk.server.OpcUaServer;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfig;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfigBuilder;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfigLimits;
import org.eclipse.milo.opcua.sdk.server.identity.AnonymousIdentityValidator;
import org.eclipse.milo.opcua.stack.core.security.DefaultCertificateManager;
import org.eclipse.milo.opcua.stack.core.security.MemoryCertificateQuarantine;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.BuildInfo;
import org.eclipse.milo.opcua.stack.transport.server.tcp.OpcTcpServerTransport;
import org.eclipse.milo.opcua.stack.transport.server.tcp.OpcTcpServerTransportConfig;

/** The simulated plant, in this process. It listens on the loopback address only. */
public final class DemoPlant implements AutoCloseable {
  public static final String APPLICATION_URI = "urn:opcua-mcp:demo:server";

  /** The namespace of the plant's nodes. Their ids are their paths, as in {@code Line2.Oven}. */
  public static final String NAMESPACE = "urn:opcua-mcp:demo";

  private static final String LOOPBACK = "127.0.0.1";

  private final OpcUaServer server;
  private final int port;
  private final PlantNamespace plant;
  private final List<PlantNamespace> namespaces = new ArrayList<>();

  private DemoPlant(PlantOptions options) throws Exception {
    port = options.port() == 0 ? freePort() : options.port();
    server =
        new OpcUaServer(
            config(options, port),
            profile -> new OpcTcpServerTransport(OpcTcpServerTransportConfig.newBuilder().build()));
    IntStream.range(0, options.namespaceShift())
        .forEach(i -> server.getNamespaceTable().add(NAMESPACE + ":unused:" + i));
    plant = new PlantNamespace(server, NAMESPACE, namespaces);
    ProductionLines.build(plant);
    TestBench.build(plant, options.extraTags());
    server.startup().get();
    for (PlantParts parts :
        ServiceLoader.load(PlantParts.class, DemoPlant.class.getClassLoader())) {
      parts.addTo(plant);
    }
  }

  public static DemoPlant start() {
    return start(PlantOptions.DEFAULT);
  }

  public static DemoPlant start(PlantOptions options) {
    try {
      return new DemoPlant(options);
    } catch (Exception e) {
      throw new IllegalStateException("The simulated plant could not start", e);
    }
  }

  /** Serves the plant until standard input ends. Arguments: port, extra tags, namespace shift. */
  public static void main(String[] arguments) throws IOException {
    IntUnaryOperator number = i -> i < arguments.length ? Integer.parseInt(arguments[i]) : 0;
    try (DemoPlant plant =
        start(
            PlantOptions.DEFAULT
                .withPort(number.applyAsInt(0))
                .withExtraTags(number.applyAsInt(1))
                .withNamespaceShift(number.applyAsInt(2)))) {
      System.out.println(plant.url());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static OpcUaServerConfig config(PlantOptions options, int port) throws Exception {
    EndpointConfig.Builder endpoint =
        EndpointConfig.newBuilder()
            .setBindAddress(LOOPBACK)
            .setHostname(LOOPBACK)
            .setBindPort(port)
            .addTokenPolicy(OpcUaServerConfig.USER_TOKEN_POLICY_ANONYMOUS);
    OpcUaServerConfigBuilder config =
        OpcUaServerConfig.builder()
            .setApplicationUri(APPLICATION_URI)
            .setProductUri(NAMESPACE)
            .setApplicationName(LocalizedText.english("Simulated plant"))
            .setBuildInfo(
                new BuildInfo(
                    NAMESPACE,
                    "OPC UA MCP",
                    "Simulated plant",
                    OpcUaServer.SDK_VERSION,
                    "",
                    DateTime.MIN_VALUE))
            .setCertificateManager(new DefaultCertificateManager(new MemoryCertificateQuarantine()))
            .setIdentityValidator(AnonymousIdentityValidator.INSTANCE)
            .setLimits(
                new OpcUaServerConfigLimits() {
                  @Override
                  public UInteger getMaxNodesPerBrowse() {
                    return uint(1000);
                  }
                });
    Set<EndpointConfig> endpoints = new LinkedHashSet<>();
    if (options.security().isPresent()) {
      options.security().get().apply(config, endpoint, endpoints);
    }
    endpoints.add(endpoint.build());
    return config.setEndpoints(endpoints).build();
  }

  /** A loopback port on which nothing listens. */
  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** The portable NodeId of a path such as {@code Line2.Oven.Temperature}. */
  public static String node(String path) {
    return "nsu=" + NAMESPACE + ";s=" + path;
  }

  public String url() {
    return "opc.tcp://" + LOOPBACK + ":" + port;
  }

  public int port() {
    return port;
  }

  public OpcUaServer server() {
    return server;
  }

  public PlantNamespace namespace() {
    return plant;
  }

  public int sessionCount() {
    return server.getSessionManager().getAllSessions().size();
  }

  @Override
  public void close() {
    namespaces.forEach(PlantNamespace::shutdown);
    server.shutdown().join();
  }
}
