package io.redisha.e2e.bench;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that share their settings and data, which are set up once for all of them. */
record Section(Map<String, String> settings, List<Given> data, List<Row> rows) {
    /** @param variable takes the last reply, if the rows need it */
    record Given(int times, List<Template> step, @Nullable String variable) {
        static Given of(int times, String step) {
            return new Given(times, Template.parse(step), null);
        }
    }
}
