package io.redisha.engine.config;

import java.util.ArrayList;
import java.util.List;

/** A snapshot is due once this many seconds have passed and this many changes have been made. */
public record SavePoint(long seconds, long changes) {
    static final Format<List<SavePoint>> FORMAT = new Format<>((arguments, _) -> parse(arguments), Format::join);

    private static List<SavePoint> parse(List<String> arguments) {
        List<String> words = Format.words(arguments);
        if (words.size() % 2 != 0 || !words.stream().allMatch(word -> word.matches("\\d{1,15}"))) {
            throw new IllegalArgumentException("Invalid save parameters");
        }
        List<SavePoint> points = new ArrayList<>();
        for (int i = 0; i < words.size(); i += 2) {
            points.add(new SavePoint(Long.parseLong(words.get(i)), Long.parseLong(words.get(i + 1))));
        }
        return List.copyOf(points);
    }

    @Override
    public String toString() {
        return seconds + " " + changes;
    }
}
