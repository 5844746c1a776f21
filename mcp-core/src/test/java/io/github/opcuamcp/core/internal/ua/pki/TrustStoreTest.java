package io.github.opcuamcp.core.internal.ua.pki;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.EndpointUrl;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustStoreTest {
  static final X500Name DEVICE = new X500Name("CN=Device");

  @TempDir Path state;

  private static ServerCertificate issue(
      X500Name subject, KeyPair keys, KeyPair signer, String host) throws Exception {
    boolean authority = subject.equals(DEVICE);
    var builder =
        new JcaX509v3CertificateBuilder(
                DEVICE,
                BigInteger.valueOf(authority ? 1 : 2),
                Date.from(Instant.now().minusSeconds(3600)),
                Date.from(Instant.now().plusSeconds(3600)),
                subject,
                keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(authority))
            .addExtension(
                Extension.keyUsage,
                true,
                new KeyUsage(
                    authority
                        ? KeyUsage.keyCertSign | KeyUsage.cRLSign
                        : KeyUsage.digitalSignature
                            | KeyUsage.nonRepudiation
                            | KeyUsage.keyEncipherment
                            | KeyUsage.dataEncipherment))
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.dNSName, host)));
    return new ServerCertificate(
        List.of(
            new JcaX509CertificateConverter()
                .getCertificate(
                    builder.build(
                        new JcaContentSignerBuilder("SHA256withRSA").build(signer.getPrivate())))),
        "urn:device");
  }

  @Test
  void aPinnedCertificateVouchesForNoOtherButACaDoesUntilItRevokes() throws Exception {
    KeyPair keys = SelfSignedCertificateGenerator.generateRsaKeyPair(2048);
    ServerCertificate device = issue(DEVICE, keys, keys, "a.invalid");
    ServerCertificate other =
        issue(
            new X500Name("CN=Other"),
            SelfSignedCertificateGenerator.generateRsaKeyPair(2048),
            keys,
            "b.invalid");
    EndpointUrl b = EndpointUrl.parse("opc.tcp://b.invalid");
    var store = new TrustStore(Fixtures.settings(state).build());

    Path pin = store.trust(device, EndpointUrl.parse("opc.tcp://a.invalid"));
    assertThat(store.isTrusted(other, b)).isFalse();

    Files.copy(pin, state.resolve("pki/trusted/ca.der"));
    assertThat(store.isTrusted(other, b)).isTrue();
    assertThat(store.isTrusted(other, EndpointUrl.parse("opc.tcp://c.invalid"))).isFalse();

    Date now = Date.from(Instant.now());
    Files.write(
        state.resolve("pki/trusted/ca.crl"),
        new X509v2CRLBuilder(DEVICE, now)
            .addCRLEntry(other.leaf().getSerialNumber(), now, CRLReason.keyCompromise)
            .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()))
            .getEncoded());
    assertThat(store.isTrusted(other, b)).isFalse();
  }
}
