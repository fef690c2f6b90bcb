package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command with placeholders. */
record Template(List<List<Part>> words) {
    private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");
    private static final Pattern PART = Pattern.compile("\\{([^}]*)}|[^{]+|\\{");
    private static final Pattern SIZE = Pattern.compile("(\\d+)([KM]?)B");

    sealed interface Part {}

    @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
    record Fixed(byte[] bytes) implements Part {}

    record RandomBelow(long bound) implements Part {}

    record Variable(String name) implements Part {}

    enum Count implements Part {
        STEP,
        CONNECTION
    }

    /** Reads commands that are separated by a lone semicolon. */
    static List<Template> parse(String text) {
        List<Template> commands = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (String word :
                WORD.matcher(text + " ;").results().map(MatchResult::group).toList()) {
            if (word.equals(";")) {
                commands.add(of(words));
                words.clear();
            } else {
                words.add(word);
            }
        }
        return commands;
    }

    private static Template of(List<String> texts) {
        if (texts.isEmpty()) {
            throw new IllegalArgumentException("a command is empty");
        }
        List<List<Part>> words = new ArrayList<>();
        int at = 0;
        for (; at < texts.size() && !texts.get(at).matches("\\d+\\*"); at++) {
            words.add(word(texts.get(at), 0));
        }
        int times = at == texts.size() ? 0 : Integer.parseInt(texts.get(at).replace("*", ""));
        for (int i = 0; i < times; i++) {
            for (String text : texts.subList(at + 1, texts.size())) {
                words.add(word(text, i));
            }
        }
        return new Template(words);
    }

    private static List<Part> word(String text, int repetition) {
        if (text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")) {
            return List.of(fixed(text.substring(1, text.length() - 1)));
        }
        return PART.matcher(text)
                .results()
                .map(part -> part.group(1) == null ? fixed(part.group()) : placeholder(part.group(1), repetition))
                .toList();
    }

    private static Part placeholder(String name, int repetition) {
        Matcher size = SIZE.matcher(name);
        if (size.matches()) {
            int shift = switch (size.group(2)) {
                case "K" -> 10;
                case "M" -> 20;
                default -> 0;
            };
            return letters(Integer.parseInt(size.group(1)) << shift);
        }
        if (name.matches("<[1-9]\\d*")) {
            return new RandomBelow(Long.parseLong(name.substring(1)));
        }
        if (name.startsWith("$")) {
            return new Variable(name.substring(1));
        }
        return switch (name) {
            case "n" -> Count.STEP;
            case "c" -> Count.CONNECTION;
            case "i" -> fixed(Integer.toString(repetition));
            default -> throw new IllegalArgumentException("there is no placeholder {" + name + "}");
        };
    }

    private static Part fixed(String text) {
        return new Fixed(text.getBytes(UTF_8));
    }

    private static Part letters(int length) {
        Random random = new Random(length);
        byte[] letters = new byte[length];
        for (int i = 0; i < length; i++) {
            letters[i] = (byte) ('a' + random.nextInt(26));
        }
        return new Fixed(letters);
    }
}
