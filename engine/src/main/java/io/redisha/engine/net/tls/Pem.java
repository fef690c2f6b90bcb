package io.redisha.engine.net.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One block of a PEM file.
 *
 * @param body with its headers, if it has any
 */
record Pem(String label, String body) {
    private static final int MAX_FILE_BYTES = 4 * 1024 * 1024;
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");
    private static final Pattern HEADER = Pattern.compile("(?m)^[^:\\r\\n]*+:.*$");

    /** Text between the blocks is skipped, as OpenSSL does. */
    static List<Pem> read(Path file) throws IOException {
        String text = content(file);
        List<Pem> blocks = new ArrayList<>();
        int at = 0;
        for (var begin = BEGIN.matcher(text); begin.find(at); ) {
            at = text.indexOf("-----END " + begin.group(1) + "-----", begin.end());
            if (at < 0) {
                throw new IOException(file + " is cut off");
            }
            blocks.add(new Pem(begin.group(1), text.substring(begin.end(), at)));
        }
        return blocks;
    }

    static List<X509Certificate> certificates(Path file) throws IOException {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (Pem block : read(file)) {
                if (block.label.endsWith("CERTIFICATE")) {
                    certificates.add(
                            (X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block.bytes())));
                }
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new IOException(file + " holds a damaged certificate", e);
        }
        return certificates;
    }

    static List<X509Certificate> requireCertificates(Path file) throws IOException {
        List<X509Certificate> certificates = certificates(file);
        if (certificates.isEmpty()) {
            throw new IOException(file + " holds no certificate in PEM form");
        }
        return certificates;
    }

    byte[] bytes() {
        return Base64.getMimeDecoder().decode(HEADER.matcher(body).replaceAll(""));
    }

    private static String content(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            throw new IOException("cannot read " + file + " (" + e.getClass().getSimpleName() + ")", e);
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new IOException(file + " is larger than 4 MiB");
        }
        return new String(bytes, ISO_8859_1);
    }

    /** Leaves out the body, which may be a private key. */
    @Override
    public String toString() {
        return label;
    }
}
