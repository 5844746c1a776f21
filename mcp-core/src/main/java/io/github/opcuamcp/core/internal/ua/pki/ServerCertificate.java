package io.github.opcuamcp.core.internal.ua.pki;

import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.util.CertificateUtil;
import org.eclipse.milo.opcua.stack.core.util.validation.CertificateValidationUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The certificate that a server presents, with its issuers if it sends them.
 *
 * @param applicationUri the ApplicationUri that the server claims beside it
 */
public record ServerCertificate(List<X509Certificate> chain, String applicationUri) {
  public static ServerCertificate of(@Nullable ByteString encoded, String applicationUri) {
    try {
      List<X509Certificate> chain =
          CertificateUtil.decodeCertificates(
              encoded == null ? new byte[0] : encoded.bytesOrEmpty());
      if (!chain.isEmpty()) {
        return new ServerCertificate(List.copyOf(chain), applicationUri);
      }
    } catch (UaException e) {
      LoggerFactory.getLogger(ServerCertificate.class).debug("Unreadable server certificate", e);
    }
    throw new ToolException(
            ErrorKind.UNTRUSTED_CERTIFICATE, "The server presents no readable certificate.")
        .withStatusCode("BadCertificateInvalid")
        .withHint("Create or renew the server's application certificate.");
  }

  public X509Certificate leaf() {
    return chain.get(0);
  }

  /** What is wrong with the certificate itself, each by the tolerance that would forgive it. */
  public Set<ServerOptions.Tolerance> faults() {
    Set<ServerOptions.Tolerance> faults = EnumSet.noneOf(ServerOptions.Tolerance.class);
    try {
      leaf().checkValidity();
    } catch (CertificateException e) {
      faults.add(ServerOptions.Tolerance.EXPIRED_CERTIFICATE);
    }
    try {
      CertificateValidationUtil.checkApplicationUri(leaf(), applicationUri);
    } catch (UaException e) {
      faults.add(ServerOptions.Tolerance.CERTIFICATE_URI);
    }
    return faults;
  }

  /** SHA-1 in hex, which is what OPC UA servers show as the thumbprint. */
  public String thumbprint() {
    return digest("SHA-1");
  }

  public String sha256() {
    return digest("SHA-256");
  }

  /** Compares with either digest, in any case and with any separators. */
  public boolean hasThumbprint(String hex) {
    String plain = hex.replaceAll("[\\s:\\p{Cf}-]", "");
    return plain.equalsIgnoreCase(thumbprint()) || plain.equalsIgnoreCase(sha256());
  }

  /** What a person needs in order to recognise it, by label. */
  public Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Subject", leaf().getSubjectX500Principal().getName());
    facts.put("Issuer", leaf().getIssuerX500Principal().getName());
    facts.put("Application URI", applicationUri);
    facts.put(
        "Valid", leaf().getNotBefore().toInstant() + " to " + leaf().getNotAfter().toInstant());
    facts.put("Thumbprint", thumbprint());
    facts.put("SHA-256", sha256());
    return facts;
  }

  byte[] encoded() {
    try {
      return leaf().getEncoded();
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException(e);
    }
  }

  private String digest(String algorithm) {
    try {
      return HexFormat.of()
          .withUpperCase()
          .formatHex(MessageDigest.getInstance(algorithm).digest(encoded()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
