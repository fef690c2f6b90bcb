package io.redisha.e2e.bench;

import io.redisha.e2e.bench.report.Measure;
import java.io.IOException;
import java.util.List;
import java.util.stream.Gatherers;

/** Rows that come from one piece of work, and so are chosen, run and failed together. */
record Experiment(List<Measure> measures, Method method) {
    interface Method {
        /** Returns a list for each program, with a value for each measure. */
        List<List<Double>> run(List<Program> programs) throws IOException;
    }

    interface Trial {
        /** Returns a value for each measure. */
        List<Double> run(Lab lab, Program program) throws IOException;
    }

    /** One program after another, each with the machine to itself. */
    static Method eachAlone(Machine machine, Trial trial) {
        return programs -> programs.stream()
                .map(program -> inNewLab(machine, trial, program))
                .toList();
    }

    /** Quicker, for trials that time nothing. */
    static Method allAtOnce(Machine machine, Trial trial) {
        return programs -> programs.stream()
                .gather(Gatherers.mapConcurrent(programs.size(), program -> inNewLab(machine, trial, program)))
                .toList();
    }

    private static List<Double> inNewLab(Machine machine, Trial trial, Program program) {
        return program.blame(() -> {
            try (Lab lab = new Lab(machine)) {
                return trial.run(lab, program);
            }
        });
    }
}
