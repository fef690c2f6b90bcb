package io.redisha.e2e.bench;

import io.redisha.e2e.bench.Section.Given;
import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Resident bytes for each key, in a new process for each row. */
record Memory(Machine machine) implements Suite {
    @Override
    public List<Experiment> experiments() {
        String fiveEntries = String.join(" ; ", Collections.nCopies(5, "XADD key:{n} * field {16B}"));
        return List.of(
                row("string of 8 B", Given.of(20_000, "MSET 100* key:{n}:{i} {8B}")),
                row("string of 32 B", Given.of(10_000, "MSET 100* key:{n}:{i} {32B}")),
                row("string of 32 B with an expiry", Given.of(1_000_000, "SET key:{n} {32B} EX 100000")),
                row("string of 1 KB", Given.of(100_000, "SET key:{n} {1KB}")),
                row("hash of 5", Given.of(500_000, "HSET key:{n} 5* field:{i} {16B}")),
                row("list of 5", Given.of(500_000, "RPUSH key:{n} 5* {16B}")),
                row("set of 5", Given.of(500_000, "SADD key:{n} 5* member:{i}:{<1000000}")),
                row("sorted set of 5", Given.of(500_000, "ZADD key:{n} 5* {<1000000} member:{i}:{<1000000}")),
                row("stream of 5", Given.of(100_000, fiveEntries)),
                row("hash of 1,000", Given.of(1_500, "HSET key:{n} 1000* field:{i} {16B}")),
                row("list of 1,000", Given.of(4_000, "RPUSH key:{n} 1000* {16B}")),
                row("set of 1,000", Given.of(2_000, "SADD key:{n} 1000* member:{i}:{<1000000}")),
                row("sorted set of 1,000", Given.of(1_000, "ZADD key:{n} 1000* {<1000000} member:{i}:{<1000000}")),
                row("stream of 1,000", Given.of(500_000, "XADD key:{<500} * field {128B}")),
                churn("100 B", "400 B"),
                churn("1 KB", "100 B"));
    }

    /** Twice as many random overwrites as there are keys leave one value in seven at its old size, scattered. */
    private Experiment churn(String from, String to) {
        int keys = 200_000;
        return row(
                "churn from " + from + " to " + to,
                Given.of(keys, "SET key:{n} {%s}".formatted(from.replace(" ", ""))),
                Given.of(2 * keys, "SET key:{<%d} {%s}".formatted(machine.scaled(keys), to.replace(" ", ""))));
    }

    private Experiment row(String name, Given... phases) {
        List<Given> data = Stream.of(phases).map(machine::scaled).toList();
        return new Experiment(
                List.of(new Measure("memory: " + name, Unit.BYTES)), Experiment.allAtOnce(machine, (lab, program) -> {
                    Server server = lab.launch(program).start();
                    Residence residence = new Residence(machine, server, data);
                    for (Given given : data) {
                        server.provide(given);
                    }
                    return List.of(residence.bytesPerKey());
                }));
    }
}
