package io.github.opcuamcp.core.session;

import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.Security;
import java.security.spec.MGF1ParameterSpec;
import java.util.UUID;
import java.util.function.Supplier;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.bouncycastle.jcajce.provider.asymmetric.rsa.CipherSpi;
import org.bouncycastle.jcajce.provider.asymmetric.rsa.PSSSignatureSpi;
import org.eclipse.milo.opcua.stack.core.security.SecurityAlgorithm;
import org.jspecify.annotations.Nullable;

/**
 * The two algorithms of the policy Aes256_Sha256_RsaPss. Milo asks the JVM for them by names that
 * only Bouncy Castle knows. Registering all of Bouncy Castle would change the host's JVM for good;
 * this adds just those two names, last in line, and goes again when it is closed.
 */
final class RsaPssProvider extends Provider implements AutoCloseable {
  private static final long serialVersionUID = 1L;

  private RsaPssProvider() {
    // A name of its own, so that closing one tool set takes nothing from another.
    super("opcua-mcp-" + UUID.randomUUID(), "1", "RSA-PSS and RSA-OAEP with SHA-256");
    offer("Signature", SecurityAlgorithm.RsaSha256Pss, () -> new PSSSignatureSpi.SHA256withRSA());
    offer(
        "Cipher",
        SecurityAlgorithm.RsaOaepSha256,
        () ->
            new CipherSpi(
                new OAEPParameterSpec(
                    "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT)));
  }

  static RsaPssProvider install() {
    var provider = new RsaPssProvider();
    Security.addProvider(provider);
    return provider;
  }

  /** False on a JVM that takes ciphers only from signed providers, as Oracle's does. */
  static boolean works() {
    try {
      return Cipher.getInstance(SecurityAlgorithm.RsaOaepSha256.getTransformation()).getProvider()
          != null;
    } catch (GeneralSecurityException | SecurityException e) {
      return false;
    }
  }

  private void offer(String type, SecurityAlgorithm algorithm, Supplier<Object> engine) {
    putService(
        new Service(this, type, algorithm.getTransformation(), getClass().getName(), null, null) {
          @Override
          public Object newInstance(@Nullable Object parameter) {
            return engine.get();
          }
        });
  }

  @Override
  public void close() {
    Security.removeProvider(getName());
  }
}
