package io.redisha.e2e.bench.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;

/** One row of one run. The first server is compared with the best of the others. */
public record Result(Measure measure, List<String> servers, List<Double> values) {
    /** Above 1 where the first server is ahead, whatever the unit. */
    double ratio() {
        double own = values.getFirst();
        DoubleSummaryStatistics peers =
                values.stream().skip(1).mapToDouble(Double::doubleValue).summaryStatistics();
        if (measure.unit() == Unit.RATE) {
            return own / peers.getMax();
        }
        return own == peers.getMin() ? 1 : peers.getMin() / own;
    }
}
