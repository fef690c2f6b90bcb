package io.redisha.engine.script;

import io.redisha.engine.bytes.Digests;
import io.redisha.engine.bytes.Slice;
import java.security.MessageDigest;
import java.util.HexFormat;

/** The digest by which the protocol names scripts. */
public final class Sha1 {
    public static final int LENGTH = 40;

    private Sha1() {}

    public static String hex(Slice text) {
        MessageDigest digest = Digests.sha1();
        digest.update(text.array(), text.offset(), text.length());
        return HexFormat.of().formatHex(digest.digest());
    }
}
