package io.redisha.operator.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One block of a PEM file. Only blocks that have been read and written anew reach the pods. */
record Pem(String label, String body) {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----((?:[^-]|-(?!-))*+)-----END \\1-----");
    private static final String CERTIFICATE = "CERTIFICATE";

    static List<Pem> blocks(String text) {
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Pem(block.group(1), block.group(2)))
                .toList();
    }

    /** @throws IllegalArgumentException if there is none, or one is damaged */
    static List<X509Certificate> certificates(String text, String file) {
        List<X509Certificate> certificates = blocks(text).stream()
                .filter(block -> block.label.equals(CERTIFICATE))
                .map(block -> block.certificate(file))
                .toList();
        if (certificates.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no certificate in PEM form");
        }
        return certificates;
    }

    private X509Certificate certificate(String file) {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(bytes()));
        } catch (CertificateException | IllegalArgumentException e) {
            throw new IllegalArgumentException(file + " holds a damaged certificate", e);
        }
    }

    byte[] bytes() {
        return Base64.getMimeDecoder().decode(body);
    }

    static String of(List<X509Certificate> certificates) {
        return certificates.stream().map(Pem::of).collect(Collectors.joining());
    }

    static String of(X509Certificate certificate) {
        try {
            return of(CERTIFICATE, certificate.getEncoded());
        } catch (CertificateException e) {
            throw new IllegalStateException("a certificate that was read can be written", e);
        }
    }

    static String of(String label, byte[] bytes) {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(bytes);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    /** Leaves out the body, which may be a key. */
    @Override
    public String toString() {
        return label;
    }
}
