package io.redisha.e2e.bench;

import java.util.List;

/**
 * The load of one line of throughput.
 *
 * @param step the commands that each connection repeats
 * @param pipeline how many commands a connection sends at once
 * @param waiting what a partner of each connection sends ahead of it, so as to block
 * @param subscription what each subscriber sends once. Every step must then publish one message to it.
 */
record Row(
        String name,
        List<Template> step,
        int connections,
        int pipeline,
        boolean tls,
        List<Template> waiting,
        int subscribers,
        List<Template> subscription) {
    static Row plain(List<Template> step, int connections, int pipeline) {
        return new Row("", step, connections, pipeline, false, List.of(), 0, List.of());
    }

    int stepsInBatch() {
        return Math.max(1, pipeline / step.size());
    }
}
