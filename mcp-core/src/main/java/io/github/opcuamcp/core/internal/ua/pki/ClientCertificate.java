package io.github.opcuamcp.core.internal.ua.pki;

import io.github.opcuamcp.core.internal.host.disk.OwnerOnly;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.milo.opcua.stack.core.util.CertificateUtil;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateBuilder;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateGenerator;

/**
 * Our application certificate. It is made on first use and then kept, since every server has to be
 * told to trust it. {@code own/identity.pem} holds it with its key, readable by the owner alone.
 */
public final class ClientCertificate {
  public static final String APPLICATION_NAME = "OPC UA MCP";
  public static final String PRODUCT_URI = "urn:opcua-mcp";

  /**
   * The certificate with its keys. The chain starts with it, and has its issuers if a CA signed it.
   */
  public record Material(List<X509Certificate> chain, KeyPair keys, String applicationUri) {
    public X509Certificate certificate() {
      return chain.get(0);
    }

    @Override
    public String toString() {
      return applicationUri;
    }
  }

  private final Path folder;

  @Inject
  ClientCertificate(CoreSettings settings) {
    this.folder = settings.stateDir().resolve("pki/own");
  }

  /** Where {@link #load} leaves the certificate alone, in DER, to be given to servers. */
  public Path exportPath() {
    return folder.resolve("opcua-mcp.der");
  }

  public synchronized Material load() {
    Path file = folder.resolve("identity.pem");
    try {
      if (!Files.exists(file)) {
        create(file);
      }
      String pem = Files.readString(file);
      List<X509Certificate> chain = new ArrayList<>();
      for (byte[] der : blocks(pem, "CERTIFICATE")) {
        chain.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(der)));
      }
      X509Certificate certificate = chain.get(0);
      PrivateKey key =
          KeyFactory.getInstance("RSA")
              .generatePrivate(new PKCS8EncodedKeySpec(blocks(pem, "PRIVATE KEY").get(0)));
      if (!Files.exists(exportPath())
          || !Arrays.equals(Files.readAllBytes(exportPath()), certificate.getEncoded())) {
        Files.write(exportPath(), certificate.getEncoded());
      }
      return new Material(
          List.copyOf(chain),
          new KeyPair(certificate.getPublicKey(), key),
          CertificateUtil.getSanUri(certificate).orElse(PRODUCT_URI));
    } catch (Exception e) {
      throw new ToolException(
              ErrorKind.IO, "Our client certificate " + file + " cannot be read or made: " + e)
          .withHint(
              "Check --state-dir. If the file is damaged, restore it, or delete it and have the servers trust the new one.")
          .withCause(e);
    }
  }

  private void create(Path file) throws Exception {
    String host = hostName();
    KeyPair keys = SelfSignedCertificateGenerator.generateRsaKeyPair(2048);
    X509Certificate certificate =
        new SelfSignedCertificateBuilder(keys)
            .setCommonName(APPLICATION_NAME + " on " + host)
            .setOrganization(APPLICATION_NAME)
            .setApplicationUri("urn:" + host + ":opcua-mcp")
            .addDnsName(host)
            .setValidityPeriod(Period.ofYears(10))
            .build();
    // It is closed to others before the key goes in. The link fails if another process came first.
    Path temporary =
        OwnerOnly.restrict(Files.createTempFile(Files.createDirectories(folder), "new", ".tmp"));
    try {
      Files.writeString(
          temporary,
          pem("CERTIFICATE", certificate.getEncoded())
              + pem("PRIVATE KEY", keys.getPrivate().getEncoded()),
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.createLink(file, temporary);
    } catch (FileSystemException | UnsupportedOperationException e) {
      if (!Files.exists(file)) {
        Files.move(temporary, file);
      }
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName().replaceAll("[^A-Za-z0-9.-]", "-");
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN "
        + label
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)
        + "\n-----END "
        + label
        + "-----\n";
  }

  private static List<byte[]> blocks(String pem, String label) throws IOException {
    List<byte[]> blocks =
        Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END")
            .matcher(pem)
            .results()
            .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
            .toList();
    if (blocks.isEmpty()) {
      throw new IOException("it holds no " + label);
    }
    return blocks;
  }
}
