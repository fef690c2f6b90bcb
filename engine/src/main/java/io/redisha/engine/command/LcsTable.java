package io.redisha.engine.command;

import io.redisha.engine.store.Bitmap;
import java.util.ArrayList;
import java.util.List;

/**
 * The table of common subsequence lengths for all pairs of prefixes, at one bit a cell, filled 64 cells at a time by
 * the bit-vector method of Crochemore and others. Rows run along the longer string. A cell's bit tells whether the last
 * byte of the second string's prefix lengthens the subsequence, which is all that the way back needs.
 */
final class LcsTable {
    /** A run of bytes that the subsequence takes from both strings. */
    record Match(int inFirst, int inSecond, int length) {}

    private final Bitmap first;
    private final Bitmap second;
    private final boolean alongFirst;
    private final int wordsInRow;
    private final long[] gains;

    LcsTable(Bitmap first, Bitmap second) {
        this.first = first;
        this.second = second;
        alongFirst = first.length() > second.length();
        Bitmap longer = alongFirst ? first : second;
        Bitmap shorter = alongFirst ? second : first;
        wordsInRow = Math.ceilDiv(longer.length(), Long.SIZE);
        gains = new long[wordsInRow * shorter.length()];
        if (gains.length > 0) {
            fill(longer, shorter);
        }
    }

    /** From the end of the strings to their start. Of several longest subsequences it is the one that Redis gives. */
    List<Match> matches() {
        List<Match> matches = new ArrayList<>();
        int i = first.length() - 1;
        int j = second.length() - 1;
        while (i >= 0 && j >= 0) {
            int length = 0;
            for (; i >= 0 && j >= 0 && first.byteAt(i) == second.byteAt(j); i--, j--) {
                length++;
            }
            if (length > 0) {
                matches.add(new Match(i + 1, j + 1, length));
            } else if (alongFirst ? gains(j, i) : gains(i, j)) {
                i--;
            } else {
                j--;
            }
        }
        return matches;
    }

    private boolean gains(int row, int column) {
        return (gains[row * wordsInRow + column / Long.SIZE] >>> column & 1) != 0;
    }

    /** Goes down one column of words at a time, so that only that word's 64 bytes need masks. */
    private void fill(Bitmap longer, Bitmap shorter) {
        byte[] symbols = new byte[shorter.length()];
        shorter.read(0, symbols, symbols.length);
        byte[] carries = new byte[symbols.length];
        byte[] block = new byte[Long.SIZE];
        long[] masks = new long[1 << Byte.SIZE];
        for (int word = 0; word < wordsInRow; word++) {
            int count = Math.min(Long.SIZE, longer.length() - Long.SIZE * word);
            longer.read(Long.SIZE * word, block, count);
            for (int i = 0; i < count; i++) {
                masks[block[i] & 0xFF] |= 1L << i;
            }
            // A one where the length stays level from one cell of the row to the next.
            long level = -1;
            for (int row = 0; row < symbols.length; row++) {
                long matched = level & masks[symbols[row] & 0xFF];
                long sum = level + matched + carries[row];
                // A carry marks a cell that exceeds the one in the row before.
                long carried = matched | (level & ~sum);
                level = sum | (level - matched);
                carries[row] = (byte) (carried >>> (Long.SIZE - 1));
                gains[row * wordsInRow + word] = alongFirst ? carried : ~level;
            }
            for (int i = 0; i < count; i++) {
                masks[block[i] & 0xFF] = 0;
            }
        }
    }
}
