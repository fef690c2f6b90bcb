package io.redisha.engine.bytes;

/** Redis' patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and backslash escapes. */
public final class Glob {
    private static final int MISMATCH = -1;

    private Glob() {}

    /** Takes at most pattern x text steps, as only the latest star is ever retried. */
    public static boolean matches(Slice pattern, Slice text) {
        int inPattern = 0;
        int inText = 0;
        int afterStar = MISMATCH;
        int starMatchedTo = 0;
        while (inText < text.length()) {
            if (inPattern < pattern.length() && pattern.byteAt(inPattern) == '*') {
                afterStar = ++inPattern;
                starMatchedTo = inText;
                continue;
            }
            inPattern = inPattern < pattern.length() ? matchOne(pattern, inPattern, text.byteAt(inText)) : MISMATCH;
            inText++;
            if (inPattern == MISMATCH) {
                if (afterStar == MISMATCH) {
                    return false;
                }
                inPattern = afterStar;
                inText = ++starMatchedTo;
            }
        }
        while (inPattern < pattern.length() && pattern.byteAt(inPattern) == '*') {
            inPattern++;
        }
        return inPattern == pattern.length();
    }

    /** Returns the position after the pattern's next element, if that element matches. */
    private static int matchOne(Slice pattern, int at, byte actual) {
        byte element = pattern.byteAt(at);
        if (element == '[') {
            return matchClass(pattern, at + 1, actual);
        }
        if (element == '\\' && at + 1 < pattern.length()) {
            return pattern.byteAt(at + 1) == actual ? at + 2 : MISMATCH;
        }
        return element == '?' || element == actual ? at + 1 : MISMATCH;
    }

    private static int matchClass(Slice pattern, int from, byte actual) {
        int end = pattern.length();
        boolean negated = from < end && pattern.byteAt(from) == '^';
        boolean found = false;
        int at = negated ? from + 1 : from;
        while (at < end && pattern.byteAt(at) != ']') {
            byte first = pattern.byteAt(at);
            if (first == '\\' && at + 1 < end) {
                found |= pattern.byteAt(at + 1) == actual;
                at += 2;
            } else if (at + 2 < end && pattern.byteAt(at + 1) == '-') {
                byte last = pattern.byteAt(at + 2);
                found |= actual >= Math.min(first, last) && actual <= Math.max(first, last);
                at += 3;
            } else {
                found |= first == actual;
                at++;
            }
        }
        return found != negated ? Math.min(at + 1, end) : MISMATCH;
    }
}
