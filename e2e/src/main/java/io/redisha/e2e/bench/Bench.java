package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

final class Bench {
    private static final String USAGE = "Give a pattern for the rows' names, the milliseconds of a round,"
            + " and NAME=PROGRAM for the server and for at least one peer.";
    private static final int ROUNDS = 5;

    private final List<Server> servers = new CopyOnWriteArrayList<>();
    private final Path folder = Files.createTempDirectory("redisha-bench-");
    private final Duration round;
    private String activity = "Starting";

    private Bench(Duration round) throws IOException {
        this.round = round;
    }

    static void main(String[] arguments) throws IOException, GeneralSecurityException {
        try {
            List<String> programs = Stream.of(arguments).skip(2).toList();
            if (programs.size() < 2
                    || !arguments[1].matches("\\d{1,6}")
                    || !programs.stream().allMatch(program -> program.contains("="))) {
                throw new BenchFailure(USAGE);
            }
            List<Section> sections = choose(RowFile.standard(), arguments[0]);
            new Bench(Duration.ofMillis(Integer.parseInt(arguments[1]))).run(sections, programs);
        } catch (BenchFailure | PatternSyntaxException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    static List<Section> choose(List<Section> sections, String names) {
        Pattern pattern = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
        List<Section> chosen = sections.stream()
                .map(section -> section.only(pattern))
                .filter(section -> !section.rows().isEmpty())
                .toList();
        if (chosen.isEmpty()) {
            throw new BenchFailure("No row's name matches " + names);
        }
        return chosen;
    }

    private void run(List<Section> sections, List<String> programs) throws GeneralSecurityException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
        try {
            Machine machine = Machine.prepare(folder);
            for (String program : programs) {
                String[] parts = program.split("=", 2);
                servers.add(new Server(parts[0], Path.of(parts[1]).toAbsolutePath(), machine));
            }
            servers.forEach(Server::awaitStart);
            tabulate(sections);
        } catch (BenchFailure | IOException e) {
            throw new BenchFailure(activity + ": " + e.getMessage());
        }
    }

    private void tabulate(List<Section> sections) throws IOException {
        Table table = new Table();
        IO.println(Table.header(servers.stream().map(Server::name).toList()));
        for (Section section : sections) {
            for (Server server : servers) {
                activity = "Preparing " + server.name() + " for "
                        + section.rows().getFirst().name();
                server.prepare(section);
            }
            for (Row row : section.rows()) {
                IO.println(table.line(row.name(), measure(row)));
            }
        }
        IO.println("\n" + table.summary());
    }

    /** The servers take turns, so that a slow spell of the machine hits them alike. */
    private List<Double> measure(Row row) throws IOException {
        List<Measurement> measurements = new ArrayList<>();
        for (Server server : servers) {
            activity = row.name() + ", on " + server.name();
            measurements.add(new Measurement(row, server, round));
            measurements.getLast().warmUp();
        }
        for (int kept = 0; kept < ROUNDS; ) {
            kept += takeTurns(row, measurements) ? 1 : 0;
        }
        for (Measurement measurement : measurements) {
            measurement.close();
        }
        return measurements.stream().map(Measurement::medianRate).toList();
    }

    /** Returns whether the round counts. It does not if a compiler woke up, as one does when a method gets hot late. */
    private boolean takeTurns(Row row, List<Measurement> measurements) throws IOException {
        for (int turn = 0; turn < servers.size(); turn++) {
            activity = row.name() + ", on " + servers.get(turn).name();
            measurements.get(turn).runRound();
        }
        List<Measurement> cold = new ArrayList<>();
        for (Measurement measurement : measurements) {
            if (!measurement.endRound()) {
                cold.add(measurement);
            }
        }
        for (Measurement measurement : cold) {
            measurement.warmUp();
        }
        if (cold.isEmpty()) {
            measurements.forEach(Measurement::keepRound);
        }
        return cold.isEmpty();
    }

    private void cleanUp() {
        servers.forEach(Server::close);
        try {
            Machine.delete(folder);
        } catch (IOException e) {
            System.err.println("Cannot delete " + folder + ": " + e);
        }
    }
}
