package io.redisha.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Ways to make and to cut up a target's input. */
public final class Inputs {
    private Inputs() {}

    public static List<byte[]> of(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    /** In pieces of 1 to 16 bytes, as a network might deliver it. The same input is always cut in the same way. */
    public static List<byte[]> pieces(byte[] input) {
        SplittableRandom random = new SplittableRandom(Arrays.hashCode(input));
        List<byte[]> pieces = new ArrayList<>();
        for (int at = 0; at < input.length; at += pieces.getLast().length) {
            pieces.add(Arrays.copyOfRange(input, at, Math.min(input.length, at + random.nextInt(1, 17))));
        }
        return pieces;
    }

    /** For an input that is a script: gives each line's first character, and the rest of it. */
    public static void forEachStep(byte[] input, BiConsumer<Character, String> step) {
        new String(input, UTF_8)
                .lines()
                .filter(line -> !line.isEmpty())
                .forEach(line -> step.accept(line.charAt(0), line.substring(1)));
    }
}
