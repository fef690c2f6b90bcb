package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The throughput of the rows of {@code rows.txt}. One process serves them all, so a JVM's profile is a mixed one. */
final class Commands implements Suite {
    private final List<Section> sections;
    private final Turns turns;
    private final Certificate certificate;
    private final Lab lab;
    private final List<Server> servers = new ArrayList<>();
    private final Map<Server, Map<String, String>> replacedSettings = new HashMap<>();
    private @Nullable Section prepared;

    Commands(Machine machine, List<Section> sections, Duration round) throws IOException {
        this.sections = sections;
        turns = new Turns(machine, round);
        certificate = Certificate.create(machine.folder());
        lab = new Lab(machine);
    }

    @Override
    public List<Experiment> experiments() {
        return sections.stream()
                .flatMap(section -> section.rows().stream()
                        .map(row -> new Experiment(
                                List.of(new Measure(row.name(), Unit.RATE)),
                                programs -> measure(section, row, programs))))
                .toList();
    }

    private List<List<Double>> measure(Section section, Row row, List<Program> programs) throws IOException {
        if (servers.isEmpty()) {
            start(programs);
        }
        if (!section.equals(prepared)) {
            servers.forEach(server -> server.program().blame(() -> prepare(server, section)));
            prepared = section;
        }
        Load.Dialer dialer =
                row.tls() ? (server, number) -> server.connectWithTls(number, certificate) : Server::connect;
        return turns.rates(row, servers, dialer).stream().map(List::of).toList();
    }

    private void start(List<Program> programs) {
        for (Program program : programs) {
            servers.add(program.blame(
                    () -> lab.launchPinned(program).withTls(certificate).start()));
        }
    }

    /** Undoes the last section's settings and data, and sets up those of this one. */
    private Server prepare(Server server, Section section) throws IOException {
        server.run("FLUSHALL SYNC ; FUNCTION FLUSH SYNC");
        configure(server, replacedSettings.getOrDefault(server, Map.of()));
        replacedSettings.put(server, configure(server, section.settings()));
        // A log that has just been turned on is not synced until its first snapshot is written.
        Wait.until("the log's first snapshot", () -> {
            Fields info = server.info();
            return info.number("aof_rewrite_in_progress") + info.number("aof_rewrite_scheduled") == 0;
        });
        for (Section.Given given : section.data()) {
            server.provide(given);
        }
        return server;
    }

    /** Returns the values from before. */
    private static Map<String, String> configure(Server server, Map<String, String> settings) {
        Map<String, String> before = new HashMap<>();
        settings.forEach((name, value) -> server.ask(jedis -> {
            before.putAll(jedis.configGet(name));
            return jedis.configSet(name, value);
        }));
        return before;
    }

    @Override
    public void close() {
        lab.close();
        servers.clear();
        replacedSettings.clear();
        prepared = null;
    }
}
