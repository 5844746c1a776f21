package io.github.opcuamcp.host.internal.app;

import java.util.List;

/**
 * Loads the OPC UA stack's classes and tables while the client is idle. It touches no network and
 * no file.
 */
final class WarmUp {
  private static final String STACK = "org.eclipse.milo.opcua.stack.";
  private static final String CLIENT = "org.eclipse.milo.opcua.sdk.client.";
  private static final List<String> CLASSES =
      List.of(
          "io.netty.channel.nio.NioEventLoopGroup",
          "io.netty.channel.nio.NioEventLoop",
          "io.netty.channel.socket.nio.NioSocketChannel",
          "io.netty.buffer.PooledByteBufAllocator",
          "io.netty.util.HashedWheelTimer",
          STACK + "core.NodeIds",
          STACK + "core.encoding.DefaultEncodingContext",
          STACK + "core.StatusCodes",
          STACK + "core.util.NonceUtil",
          CLIENT + "OpcUaClient",
          CLIENT + "session.SessionFsmFactory",
          CLIENT + "model.ObjectTypeInitializer",
          CLIENT + "model.VariableTypeInitializer");

  private WarmUp() {}

  static void run() {
    for (String name : CLASSES) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("A new version has moved " + name, e);
      }
    }
  }
}
