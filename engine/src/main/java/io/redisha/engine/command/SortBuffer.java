package io.redisha.engine.command;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/**
 * Byte strings, copied to the heap to be put in order, each with a number that decides most comparisons. It is reused,
 * and gives large arrays up when it is cleared.
 */
final class SortBuffer {
    static final CommandException TOO_LARGE =
            new CommandException("OOM the elements to sort do not fit in the server's heap");

    private static final int KEPT_ITEMS = 4096;
    private static final int KEPT_BYTES = 64 * 1024;
    private static final int INSERTION_SORTED = 8;

    private final Slice left = new Slice();
    private final Slice right = new Slice();
    private byte[] bytes = {};

    /** Where each string starts, and after the last where it ends. */
    private int[] starts = {0};

    private long[] weights = {};
    private int[] items = {};
    private long[] spareWeights = {};
    private int[] spareItems = {};
    private int size;

    /** A number that orders as this one does. */
    static long weightOf(double value) {
        long bits = Double.doubleToRawLongBits(value + 0.0);
        return bits ^ (bits >> (Long.SIZE - 1) >>> 1);
    }

    /** A number that orders as the first bytes of this string do, and is never the least one. */
    static long weightOf(Slice text) {
        long prefix = 0;
        for (int i = 0; i < Long.BYTES - 1; i++) {
            prefix = prefix << Byte.SIZE | (i < text.length() ? text.byteAt(i) & 0xFF : 0);
        }
        return prefix;
    }

    void clear() {
        size = 0;
        if (items.length > KEPT_ITEMS) {
            resize(0);
        }
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[0];
        }
    }

    int size() {
        return size;
    }

    /** Returns the string's item: its number in the order of arrival. */
    int add(Bytes string) {
        int start = starts[size];
        long end = (long) start + string.length();
        if (size == items.length) {
            resize(grown(size + 1L));
        }
        if (end > bytes.length) {
            try {
                bytes = Arrays.copyOf(bytes, grown(end));
            } catch (OutOfMemoryError e) {
                throw TOO_LARGE;
            }
        }
        string.copyTo(0, bytes, start, string.length());
        starts[size + 1] = (int) end;
        items[size] = size;
        return size++;
    }

    /** In a view that the next call reuses. */
    Slice get(int item) {
        return view(item, left);
    }

    /** Call it for every item before {@link #sort}. */
    void weigh(int item, long weight) {
        weights[item] = weight;
    }

    int itemAt(int position) {
        return items[position];
    }

    int compare(int item, int other) {
        return view(item, left).compareTo(view(other, right));
    }

    /**
     * Puts the first positions in order of weight, then of the comparator, then of arrival. The rest are undefined:
     * a merge stops once it has enough, so a few out of many take little more than one pass.
     */
    void sort(int wanted, IntBinaryOperator tieBreaker) {
        if (wanted > 0) {
            sort(0, size, wanted, tieBreaker);
        }
    }

    private void sort(int from, int to, int wanted, IntBinaryOperator tieBreaker) {
        if (to - from <= INSERTION_SORTED) {
            insertionSort(from, to, tieBreaker);
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle, wanted, tieBreaker);
        sort(middle, to, wanted, tieBreaker);
        int lowCount = Math.min(wanted, middle - from);
        System.arraycopy(weights, from, spareWeights, 0, lowCount);
        System.arraycopy(items, from, spareItems, 0, lowCount);
        int end = from + Math.min(wanted, to - from);
        // If the low half runs out first, what is left of the high half is already in place.
        for (int at = from, low = 0, high = middle; at < end && low < lowCount; at++) {
            if (high < to && precedes(weights[high], items[high], spareWeights[low], spareItems[low], tieBreaker)) {
                weights[at] = weights[high];
                items[at] = items[high++];
            } else {
                weights[at] = spareWeights[low];
                items[at] = spareItems[low++];
            }
        }
    }

    private void insertionSort(int from, int to, IntBinaryOperator tieBreaker) {
        for (int next = from + 1; next < to; next++) {
            long weight = weights[next];
            int item = items[next];
            int at = next;
            for (; at > from && precedes(weight, item, weights[at - 1], items[at - 1], tieBreaker); at--) {
                weights[at] = weights[at - 1];
                items[at] = items[at - 1];
            }
            weights[at] = weight;
            items[at] = item;
        }
    }

    private static boolean precedes(long weight, int item, long otherWeight, int other, IntBinaryOperator tieBreaker) {
        return weight < otherWeight || (weight == otherWeight && tieBreaker.applyAsInt(item, other) < 0);
    }

    private Slice view(int item, Slice view) {
        return view.set(bytes, starts[item], starts[item + 1] - starts[item]);
    }

    private static int grown(long needed) {
        if (needed >= Integer.MAX_VALUE / 2) {
            throw TOO_LARGE;
        }
        return (int) (needed + needed / 2 + 16);
    }

    /** The items go last, since their length stands for that of all the arrays. */
    private void resize(int capacity) {
        try {
            starts = Arrays.copyOf(starts, capacity + 1);
            weights = Arrays.copyOf(weights, capacity);
            spareWeights = new long[capacity / 2];
            spareItems = new int[capacity / 2];
            items = Arrays.copyOf(items, capacity);
        } catch (OutOfMemoryError e) {
            throw TOO_LARGE;
        }
    }
}
