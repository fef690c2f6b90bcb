package io.redisha.engine.bytes;

/** Characters as C classes them, which unlike {@link Character} knows nothing beyond ASCII. */
public final class Ascii {
    private Ascii() {}

    public static boolean isSpace(int ascii) {
        return ascii == ' ' || (ascii >= '\t' && ascii <= '\r');
    }

    public static boolean isDigit(int ascii) {
        return ascii >= '0' && ascii <= '9';
    }

    static int lowerCase(int ascii) {
        return ascii >= 'A' && ascii <= 'Z' ? ascii | 0x20 : ascii;
    }
}
