package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Which of Redis' data commands the engine has yet to carry out, and which it has yet to refuse. */
final class DifferentialCoverage {
    private final Set<String> neverSucceeded = new TreeSet<>();
    private final Set<String> neverRefused = new TreeSet<>();
    private final List<List<String>> queued = new ArrayList<>();

    DifferentialCoverage(List<DifferentialCommand> commands) {
        assertThat(commands).hasSizeGreaterThan(200);
        commands.forEach(command -> neverSucceeded.add(command.name()));
        neverRefused.addAll(neverSucceeded);
    }

    /** A nil is no success, as it shows that there was nothing to work on. Nor is a place in a transaction. */
    void note(List<String> command, DifferentialReply reply) {
        String name = command.getFirst().toLowerCase(Locale.ROOT);
        if (reply.type() == '+' && reply.text().equals("QUEUED")) {
            queued.add(command);
        } else if (!reply.isNil()) {
            Set<String> missing = reply.isError() ? neverRefused : neverSucceeded;
            missing.remove(name);
            if (command.size() > 1) {
                missing.remove(name + "|" + command.get(1).toLowerCase(Locale.ROOT));
            }
        }
        if (name.equals("multi") && !reply.isError()) {
            queued.clear();
        } else if (name.equals("exec")) {
            for (int i = 0; i < reply.elements().size(); i++) {
                note(queued.get(i), reply.elements().get(i));
            }
        }
    }

    void assertComplete() {
        assertThat(neverSucceeded).as("commands that never succeeded").isEmpty();
        assertThat(neverRefused).as("commands that were never refused").isEmpty();
    }
}
