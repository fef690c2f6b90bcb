package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import io.redisha.e2e.bench.report.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** How the cost of a command and the bytes of a key rise from 2 to 20 million keys. */
record Growth(Machine machine, Duration round) implements Suite {
    /** Keys come in blocks of 2 million. */
    private static final int HUNDREDS_IN_BLOCK = 20_000;

    private static final int BLOCKS = 10;
    private static final int KILOBYTES_FOR_SERVER = 2_500_000;

    /** A rise is a quotient of two rates, so both must be steadier than other rows'. */
    private static final int ROUND_FACTOR = 2;

    private record Subject(Server server, Residence residence) {}

    private record Figures(double getRate, double setRate, double bytesPerKey) {}

    @Override
    public List<Experiment> experiments() {
        return List.of(new Experiment(
                List.of(
                        new Measure("growth: rise in the cost of GET", Unit.TIMES),
                        new Measure("growth: rise in the cost of SET", Unit.TIMES),
                        new Measure("growth: rise in bytes a key", Unit.TIMES),
                        new Measure("growth: GET at 20 million keys", Unit.RATE),
                        new Measure("growth: SET at 20 million keys", Unit.RATE),
                        new Measure("growth: a key at 20 million", Unit.BYTES)),
                this::run));
    }

    private List<List<Double>> run(List<Program> programs) throws IOException {
        long needed = (long) machine.scaled(KILOBYTES_FOR_SERVER) * programs.size();
        if (new Fields(Files.readString(Path.of("/proc/meminfo"))).number("MemAvailable") < needed) {
            throw new Skipped("it needs " + needed / 1000 + " MB of free memory");
        }
        try (Lab lab = new Lab(machine)) {
            List<Subject> subjects = programs.stream()
                    .map(program -> program.blame(() -> start(lab, program)))
                    .toList();
            List<Figures> small = grow(subjects, 0, 1);
            List<Figures> large = grow(subjects, 1, BLOCKS);
            return IntStream.range(0, programs.size())
                    .mapToObj(i -> compare(small.get(i), large.get(i)))
                    .toList();
        }
    }

    private Subject start(Lab lab, Program program) throws IOException {
        Server server = lab.launchPinned(program).start();
        return new Subject(server, new Residence(machine, server, List.of(block(0))));
    }

    private List<Figures> grow(List<Subject> subjects, int fromBlocks, int toBlocks) throws IOException {
        List<Double> bytes = subjects.stream()
                .gather(Gatherers.mapConcurrent(
                        subjects.size(),
                        subject -> subject.server().program().blame(() -> fill(subject, fromBlocks, toBlocks))))
                .toList();
        String key = "key:{<%d}:{<%d}:{<100}".formatted(toBlocks, machine.scaled(HUNDREDS_IN_BLOCK));
        List<Double> gets = rates(subjects, "GET " + key);
        List<Double> sets = rates(subjects, "SET " + key + " {32B}");
        return IntStream.range(0, subjects.size())
                .mapToObj(i -> new Figures(gets.get(i), sets.get(i), bytes.get(i)))
                .toList();
    }

    /** Returns the bytes a key. Filling is not timed and takes long, so it may use every core. */
    private double fill(Subject subject, int fromBlocks, int toBlocks) throws IOException {
        long pid = subject.server().meter().pid();
        machine.keepTo(machine.cores(), pid);
        for (int block = fromBlocks; block < toBlocks; block++) {
            subject.server().provide(block(block));
        }
        double bytes = subject.residence().bytesPerKey();
        machine.keepTo(machine.serverCore(), pid);
        return bytes;
    }

    private Section.Given block(int number) {
        return Section.Given.of(machine.scaled(HUNDREDS_IN_BLOCK), "MSET 100* key:" + number + ":{n}:{i} {32B}");
    }

    private List<Double> rates(List<Subject> subjects, String step) throws IOException {
        return new Turns(machine, round.multipliedBy(ROUND_FACTOR))
                .rates(
                        Row.plain(Template.parse(step), 10, 32),
                        subjects.stream().map(Subject::server).toList(),
                        Server::connect);
    }

    private static List<Double> compare(Figures small, Figures large) {
        return List.of(
                small.getRate() / large.getRate(),
                small.setRate() / large.setRate(),
                large.bytesPerKey() / small.bytesPerKey(),
                large.getRate(),
                large.setRate(),
                large.bytesPerKey());
    }
}
