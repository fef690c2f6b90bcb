package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A certificate with its chain and its key, as PEM. They are checked here, since a bad pair keeps a pod from starting. */
record Identity(String chain, String key) {
    private static final String PKCS8 = "PRIVATE KEY";
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    /** @throws IllegalArgumentException with the fault */
    static Identity parse(String certificateText, String keyText, Instant now) {
        List<X509Certificate> chain = Pem.certificates(certificateText, "tls.crt");
        X509Certificate own = chain.getFirst();
        if (own.getNotAfter().toInstant().isBefore(now)) {
            throw new IllegalArgumentException(
                    "tls.crt expired at " + own.getNotAfter().toInstant());
        }
        Pem block = Pem.blocks(keyText).stream()
                .filter(candidate -> candidate.label().endsWith(PKCS8))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("tls.key holds no private key in PEM form"));
        if (block.label().contains("ENCRYPTED") || block.body().contains("ENCRYPTED")) {
            throw new IllegalArgumentException("tls.key is encrypted");
        }
        if (!SIGNATURES.containsKey(own.getPublicKey().getAlgorithm())) {
            throw new IllegalArgumentException("tls.crt is not RSA, ECDSA or EdDSA");
        }
        String mismatch = "tls.key does not belong to the first certificate in tls.crt";
        try {
            PrivateKey key = read(block, own);
            if (arePair(key, own.getPublicKey())) {
                return new Identity(Pem.of(chain), Pem.of(PKCS8, key.getEncoded()));
            }
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new IllegalArgumentException(mismatch + ", or is damaged", e);
        }
        throw new IllegalArgumentException(mismatch);
    }

    /** cert-manager writes PKCS#1 and SEC1 by default, which the JDK cannot read and the Kubernetes client can. */
    private static PrivateKey read(Pem block, X509Certificate certificate)
            throws GeneralSecurityException, IOException {
        String algorithm = certificate.getPublicKey().getAlgorithm();
        if (block.label().equals(PKCS8)) {
            return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(block.bytes()));
        }
        char[] password = "unused".toCharArray();
        KeyStore store = CertUtils.createKeyStore(
                new ByteArrayInputStream(Pem.of(certificate).getBytes(US_ASCII)),
                new ByteArrayInputStream(Pem.of(block.label(), block.bytes()).getBytes(US_ASCII)),
                algorithm,
                password,
                null,
                password);
        return (PrivateKey) store.getKey(store.aliases().nextElement(), password);
    }

    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURES.get(publicKey.getAlgorithm()));
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        return signature.verify(signed);
    }

    /** Without the chain. */
    String certificate() {
        return Pem.of(own());
    }

    boolean hasExpired(Instant now) {
        return own().getNotAfter().toInstant().isBefore(now);
    }

    private X509Certificate own() {
        return Pem.certificates(chain, "tls.crt").getFirst();
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return own().getSubjectX500Principal().toString();
    }
}
