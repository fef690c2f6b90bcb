package io.redisha.engine.script;

import io.redisha.engine.bytes.Slice;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The digest by which the protocol names scripts. */
public final class Sha1 {
    public static final int LENGTH = 40;

    private Sha1() {}

    public static String hex(Slice text) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            digest.update(text.array(), text.offset(), text.length());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("every Java runtime has SHA-1", e);
        }
    }
}
