package io.github.opcuamcp.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A loopback proxy to a loopback port, which can spoil the traffic as a plant network does. */
public final class TcpProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int targetPort;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytesUntilCut = new AtomicLong(Long.MAX_VALUE);
  private volatile boolean stalled;
  private volatile boolean refusing;
  private volatile int delayMillis;
  private volatile Predicate<byte[]> losesReply = request -> false;

  private final Map<String, String> swaps = new ConcurrentHashMap<>();

  public TcpProxy(int targetPort) throws IOException {
    this.targetPort = targetPort;
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    background(this::accept);
  }

  public String url() {
    return "opc.tcp://127.0.0.1:" + listener.getLocalPort();
  }

  /** Holds every piece of data this long, in each direction. */
  public void delay(int millis) {
    delayMillis = millis;
  }

  /** Keeps connections open, and passes nothing on until {@link #heal}. */
  public void stall() {
    stalled = true;
  }

  /** Cuts the connections, and every new one until {@link #heal}. */
  public void refuse() {
    refusing = true;
    cut();
  }

  /** Cuts the connections in the middle of whatever passes after so many more bytes. */
  public void cutAfter(long bytes) {
    bytesUntilCut.set(bytes);
  }

  /**
   * Passes on the next unencrypted WriteRequest, and cuts the connection in place of its answer.
   */
  public void loseReplyToNextWrite() {
    // After the 24 bytes of the chunk's headers comes the request's encoding id, 673.
    losesReply =
        data ->
            data.length > 28
                && data[0] == 'M'
                && data[24] == 1
                && data[26] == (byte) 0xA1
                && data[27] == 2;
  }

  /**
   * Makes an unencrypted server seem to send other bytes of the same length, and turns them back in
   * requests. Each character stands for one byte.
   */
  public void disguise(String real, String seeming) {
    swaps.put(real, seeming);
  }

  private boolean swap(byte[] data, boolean toClient) {
    swaps.forEach(
        (real, seeming) -> {
          String swapped =
              new String(data, ISO_8859_1)
                  .replace(toClient ? real : seeming, toClient ? seeming : real);
          System.arraycopy(swapped.getBytes(ISO_8859_1), 0, data, 0, data.length);
        });
    return true;
  }

  public void heal() {
    stalled = false;
    refusing = false;
    delayMillis = 0;
    bytesUntilCut.set(Long.MAX_VALUE);
  }

  public void cut() {
    sockets.forEach(this::close);
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        if (refusing) {
          throw new ConnectException();
        }
        connect(client, new Socket(InetAddress.getLoopbackAddress(), targetPort));
      } catch (IOException e) {
        Optional.ofNullable(client).ifPresent(this::close);
      }
    }
  }

  private void connect(Socket client, Socket server) throws IOException {
    var mute = new AtomicBoolean();
    for (Socket socket : List.of(client, server)) {
      socket.setTcpNoDelay(true);
      sockets.add(socket);
    }
    background(
        () ->
            pump(
                client,
                server,
                data -> {
                  if (losesReply.test(data)) {
                    losesReply = request -> false;
                    mute.set(true);
                  }
                  return swap(data, false);
                }));
    background(() -> pump(server, client, data -> !mute.get() && swap(data, true)));
  }

  private void pump(Socket from, Socket to, Predicate<byte[]> passes) {
    byte[] buffer = new byte[1 << 16];
    try {
      for (int count = from.getInputStream().read(buffer);
          count > 0;
          count = from.getInputStream().read(buffer)) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(delayMillis));
        while (stalled && !from.isClosed()) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        byte[] data = Arrays.copyOf(buffer, count);
        if (!passes.test(data)) {
          break;
        }
        long allowed = bytesUntilCut.getAndAdd(-count);
        to.getOutputStream().write(data, 0, (int) Math.max(0, Math.min(count, allowed)));
        if (allowed < count) {
          bytesUntilCut.set(Long.MAX_VALUE);
          break;
        }
      }
    } catch (IOException e) {
      // One side has gone; the other follows.
    }
    close(from);
    close(to);
  }

  private void close(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void background(Runnable work) {
    var thread = new Thread(work, "tcp-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }
}
