package io.redisha.engine.acl;

import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns the words that follow a user's name into rules. */
final class Rules {
    private static final Pattern SPACES = Pattern.compile("\\s+");
    private static final Pattern WORD = Pattern.compile("[^\\s\\x00]+");

    private Rules() {}

    /** Joins the words of each selector, and replaces each password with its hash. */
    static List<String> of(List<Slice> words) {
        List<String> rules = new ArrayList<>();
        List<String> selector = new ArrayList<>();
        for (Slice word : words) {
            String rule = ruleOf(word);
            if (!selector.isEmpty() || rule.startsWith("(")) {
                selector.add(rule);
                if (rule.endsWith(")")) {
                    rules.add(String.join(" ", selector));
                    selector.clear();
                }
            } else if (!rule.isEmpty()) {
                rules.add(rule);
            }
        }
        if (!selector.isEmpty()) {
            throw new RuleException("Unmatched parenthesis in acl selector starting at '"
                    + Passwords.redact(selector.getFirst()) + "'.");
        }
        return rules;
    }

    private static String ruleOf(Slice word) {
        if (word.length() == 0 || (word.byteAt(0) != '>' && word.byteAt(0) != '<')) {
            return text(word);
        }
        Slice password = new Slice().set(word.array(), word.offset() + 1, word.length() - 1);
        return (word.byteAt(0) == '>' ? "#" : "!") + Passwords.hash(password);
    }

    /** Only passwords may be binary, as the rest has to be written to files and read back. */
    static String text(Slice word) {
        String text = word.toString();
        if (!Slice.of(text).equals(word)) {
            throw new RuleException("Names and patterns must be UTF-8");
        }
        return text;
    }

    static List<String> split(String text) {
        return SPACES.splitAsStream(text).filter(word -> !word.isEmpty()).toList();
    }

    static boolean isWord(String text) {
        return WORD.matcher(text).matches();
    }
}
