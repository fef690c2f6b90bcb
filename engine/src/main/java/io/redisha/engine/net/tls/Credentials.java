package io.redisha.engine.net.tls;

import io.redisha.engine.net.TlsOptions.Identity;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A certificate with its chain, and the private key that is known to belong to it. */
record Credentials(List<X509Certificate> chain, PrivateKey key) {
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    /** @throws IOException with a message that names the file and the fault, and nothing secret */
    static Credentials load(Identity identity, Instant now) throws IOException {
        List<X509Certificate> chain = Pem.requireCertificates(identity.certificateFile());
        Instant expiry = chain.getFirst().getNotAfter().toInstant();
        if (expiry.isBefore(now)) {
            throw new IOException("the certificate in " + identity.certificateFile() + " expired at " + expiry);
        }
        PublicKey publicKey = chain.getFirst().getPublicKey();
        if (!SIGNATURES.containsKey(publicKey.getAlgorithm())) {
            throw new IOException("the certificate in " + identity.certificateFile() + " is not RSA, ECDSA or EdDSA");
        }
        Der encoded = readKey(identity);
        try {
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(asPkcs8(encoded, publicKey).encoded()));
            if (arePair(key, publicKey)) {
                return new Credentials(chain, key);
            }
            throw mismatch(identity, "");
        } catch (GeneralSecurityException e) {
            throw mismatch(identity, ", or is of a kind that Java does not support");
        }
    }

    private static IOException mismatch(Identity identity, String otherwise) {
        return new IOException("the key in " + identity.keyFile() + " does not belong to the first certificate in "
                + identity.certificateFile() + otherwise);
    }

    private static Der readKey(Identity identity) throws IOException {
        String subject = "the key in " + identity.keyFile();
        Pem block = Pem.read(identity.keyFile()).stream()
                .filter(candidate -> candidate.label().endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new IOException(identity.keyFile() + " holds no private key in PEM form"));
        boolean encrypted = KeyDecryption.isEncrypted(block);
        if (encrypted && identity.keyPassword().isEmpty()) {
            throw new IOException(subject + " is encrypted, and no password is set for it");
        }
        try {
            Der key = Der.parse(encrypted ? KeyDecryption.decrypt(block, identity.keyPassword()) : block.bytes());
            if (key.tag() != Der.SEQUENCE || key.parts().size() < 2) {
                throw new IllegalArgumentException("not a key");
            }
            return key;
        } catch (NoSuchAlgorithmException e) {
            throw new IOException(subject + " is not encrypted with AES-CBC or triple DES, and PBKDF2", e);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw new IOException(subject + (encrypted ? " does not open with the password" : " is damaged"), e);
        }
    }

    /** PKCS#1 and SEC1 keys lack only an envelope that names the algorithm, which the certificate knows. */
    private static Der asPkcs8(Der key, PublicKey publicKey) {
        if (key.part(1).tag() == Der.SEQUENCE) {
            return key;
        }
        Der algorithm = Der.parse(publicKey.getEncoded()).part(0);
        return Der.sequence(new Der(Der.INTEGER, new byte[1]), algorithm, new Der(Der.OCTETS, key.encoded()));
    }

    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURES.get(publicKey.getAlgorithm()));
        signature.initSign(key);
        signature.update((byte) 0);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update((byte) 0);
        return signature.verify(signed);
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        X509Certificate own = chain.getFirst();
        return own.getSubjectX500Principal() + ", valid until "
                + own.getNotAfter().toInstant();
    }
}
