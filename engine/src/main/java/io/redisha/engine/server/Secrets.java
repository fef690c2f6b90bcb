package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;

/** Keeps passwords out of the requests that {@code SLOWLOG} and {@code MONITOR} show. */
final class Secrets {
    private static final Slice REDACTED = Slice.of("(redacted)");
    private static final Pattern SECRET_SETTING =
            Pattern.compile("(?i)requirepass|masterauth|masteruser|primaryauth|primaryuser|.*-pass");

    private Secrets() {}

    static boolean isSecret(String setting) {
        return SECRET_SETTING.matcher(setting).matches();
    }

    /** The arguments of a request, which stay valid only as long as it does. */
    static List<Slice> redact(Command command, Request request) {
        List<Slice> words = new ArrayList<>(request.count());
        for (int i = 0; i < request.count(); i++) {
            words.add(request.argument(i));
        }
        switch (command.name()) {
            case "auth" -> hide(words, 1, words.size());
            case "acl|dryrun" -> hide(words, 4, words.size());
            case "command|getkeys", "command|getkeysandflags" -> hide(words, 3, words.size());
            case "acl|setuser", "acl|getuser", "acl|deluser" -> hide(words, 2, words.size());
            case "hello" -> hideAfter(words, 2, word -> word.is("auth") ? 2 : 0);
            case "migrate" -> hideAfter(words, 6, word -> word.is("auth") ? 1 : word.is("auth2") ? 2 : 0);
            case "config|set", "sentinel|set", "sentinel|config" ->
                hideAfter(words, 2, word -> isSecret(word.toString()) ? 1 : 0);
            default -> {}
        }
        return words;
    }

    private static void hideAfter(List<Slice> words, int from, ToIntFunction<Slice> secretsAfter) {
        List<Slice> original = List.copyOf(words);
        for (int i = from; i < words.size(); i++) {
            hide(words, i + 1, i + 1 + secretsAfter.applyAsInt(original.get(i)));
        }
    }

    private static void hide(List<Slice> words, int from, int to) {
        Collections.fill(words.subList(from, Math.min(to, words.size())), REDACTED);
    }
}
