package io.redisha.engine.command;

import io.redisha.engine.resp.RespWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One part of a command's syntax, in the form that {@code COMMAND DOCS} gives and redis-cli makes its hints from.
 *
 * @param type {@code pure-token}, {@code key}, {@code string}, or for one with parts {@code block} or {@code oneof}
 */
record Syntax(String word, String type, List<Syntax> parts, boolean optional, boolean repeats) {
    private static final Pattern SYMBOL = Pattern.compile("[\\[\\]()|]|\\.\\.\\.|[^\\[\\]()|.\\s]+");
    private static final Set<String> ENDS_OF_SEQUENCE = Set.of("]", ")", "|");

    /** Reads a line such as {@code key [NX | XX] (score member)...}, whose words in lower case stand for values. */
    static List<Syntax> parse(String line) {
        return sequence(SYMBOL.matcher(line)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(ArrayDeque::new)));
    }

    private static List<Syntax> sequence(Queue<String> symbols) {
        List<Syntax> parts = new ArrayList<>();
        while (!symbols.isEmpty() && !ENDS_OF_SEQUENCE.contains(symbols.element())) {
            String symbol = symbols.remove();
            if (symbol.equals("...")) {
                Syntax last = parts.removeLast();
                parts.add(last.with(last.optional, true));
            } else if (symbol.equals("[") || symbol.equals("(")) {
                Syntax inner = choice(symbols);
                parts.add(inner.with(inner.optional || symbol.equals("["), inner.repeats));
            } else {
                parts.add(new Syntax(symbol, typeOf(symbol), List.of(), false, false));
            }
        }
        return parts;
    }

    private static String typeOf(String word) {
        if (!Character.isLowerCase(word.charAt(0))) {
            return "pure-token";
        }
        return word.equals("key") ? "key" : "string";
    }

    /** Reads up to and including the closing bracket. */
    private static Syntax choice(Queue<String> symbols) {
        List<Syntax> alternatives = new ArrayList<>();
        do {
            alternatives.add(group("block", sequence(symbols)));
        } while (symbols.remove().equals("|"));
        return group("oneof", alternatives);
    }

    private static Syntax group(String type, List<Syntax> parts) {
        return parts.size() == 1 ? parts.getFirst() : new Syntax(parts.getFirst().word, type, parts, false, false);
    }

    private Syntax with(boolean isOptional, boolean isRepeated) {
        return new Syntax(word, type, parts, isOptional, isRepeated);
    }

    static void writeAll(RespWriter reply, List<Syntax> parts) {
        reply.bulk("arguments").array(parts.size());
        parts.forEach(part -> part.write(reply));
    }

    private void write(RespWriter reply) {
        reply.map(4).bulk("name").bulk(word.toLowerCase(Locale.ROOT));
        reply.bulk("type").bulk(type).bulk("flags");
        List<String> flags = new ArrayList<>();
        if (optional) {
            flags.add("optional");
        }
        if (repeats) {
            flags.add("multiple");
        }
        CommandInfo.writeFlags(reply, flags);
        if (parts.isEmpty()) {
            reply.bulk(type.equals("pure-token") ? "token" : "display_text").bulk(word);
        } else {
            writeAll(reply, parts);
        }
    }
}
