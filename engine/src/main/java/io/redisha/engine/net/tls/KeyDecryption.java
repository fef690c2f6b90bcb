package io.redisha.engine.net.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The two ways in which OpenSSL encrypts a key. The JDK knows only one, and not with {@code openssl req}'s cipher. */
final class KeyDecryption {
    private static final Pattern DEK_INFO = Pattern.compile("DEK-Info: *([\\w-]+),(\\p{XDigit}+)");
    private static final int SALT_BYTES = 8;

    // Object identifiers, as the hex of their encoding.
    private static final String PBES2 = "2a864886f70d01050d";
    private static final String PBKDF2 = "2a864886f70d01050c";
    private static final String HMAC_SHA1 = "2a864886f70d0207";
    private static final Map<String, String> DIGESTS = Map.of(
            HMAC_SHA1,
            "SHA1",
            "2a864886f70d0209",
            "SHA256",
            "2a864886f70d020a",
            "SHA384",
            "2a864886f70d020b",
            "SHA512");
    private static final List<Scheme> SCHEMES = List.of(
            new Scheme("DES-EDE3-CBC", "2a864886f70d0307", "DESede", 24),
            new Scheme("AES-128-CBC", "608648016503040102", "AES", 16),
            new Scheme("AES-192-CBC", "608648016503040116", "AES", 24),
            new Scheme("AES-256-CBC", "60864801650304012a", "AES", 32));

    private record Scheme(String name, String identifier, String algorithm, int keyBytes) {
        @SuppressWarnings("InsecureCryptoUsage") // The file has chosen the cipher.
        byte[] decrypt(byte[] key, byte[] iv, byte[] data) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, 0, keyBytes, algorithm), new IvParameterSpec(iv));
            return cipher.doFinal(data);
        }
    }

    private KeyDecryption() {}

    static boolean isEncrypted(Pem key) {
        return key.label().startsWith("ENCRYPTED") || key.body().contains("DEK-Info:");
    }

    /** @throws NoSuchAlgorithmException if it is encrypted in a way that is not known here */
    static byte[] decrypt(Pem key, String password) throws GeneralSecurityException {
        Matcher header = DEK_INFO.matcher(key.body());
        if (!header.find()) {
            return decryptPkcs8(Der.parse(key.bytes()), password);
        }
        byte[] iv = HexFormat.of().parseHex(header.group(2));
        return scheme(known -> known.name.equals(header.group(1))).decrypt(stretch(password, iv), iv, key.bytes());
    }

    /** RFC 8018. */
    private static byte[] decryptPkcs8(Der envelope, String password) throws GeneralSecurityException {
        Der method = envelope.part(0);
        if (!method.part(0).hex().equals(PBES2)
                || !method.part(1).part(0).part(0).hex().equals(PBKDF2)) {
            throw new NoSuchAlgorithmException();
        }
        Der derivation = method.part(1).part(0).part(1);
        Der encryption = method.part(1).part(1);
        Der last = derivation.parts().getLast();
        String digest = DIGESTS.get(last.tag() == Der.SEQUENCE ? last.part(0).hex() : HMAC_SHA1);
        Scheme scheme =
                scheme(known -> known.identifier.equals(encryption.part(0).hex()));
        PBEKeySpec request = new PBEKeySpec(
                password.toCharArray(),
                derivation.part(0).content(),
                derivation.part(1).integer(),
                Byte.SIZE * scheme.keyBytes);
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmac" + digest)
                .generateSecret(request)
                .getEncoded();
        return scheme.decrypt(
                key, encryption.part(1).content(), envelope.part(1).content());
    }

    /** The 32 bytes that the traditional format makes of a password. */
    private static byte[] stretch(String password, byte[] iv) throws NoSuchAlgorithmException {
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        int half = md5.getDigestLength();
        byte[] key = new byte[2 * half];
        for (int at = 0; at < key.length; at += half) {
            md5.update(key, 0, at);
            md5.update(password.getBytes(UTF_8));
            System.arraycopy(md5.digest(Arrays.copyOf(iv, SALT_BYTES)), 0, key, at, half);
        }
        return key;
    }

    private static Scheme scheme(Predicate<Scheme> wanted) throws NoSuchAlgorithmException {
        return SCHEMES.stream().filter(wanted).findFirst().orElseThrow(NoSuchAlgorithmException::new);
    }
}
