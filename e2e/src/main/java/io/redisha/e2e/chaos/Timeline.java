package io.redisha.e2e.chaos;

import static io.redisha.e2e.chaos.Outcome.words;

import io.redisha.e2e.client.Anomaly;
import io.redisha.e2e.client.WriteReport;
import io.redisha.e2e.drawing.Svg;
import io.redisha.e2e.group.MasterWatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A run as SVG, with a lane for each kind of fault, each master, each route's outages and each kind of anomaly. */
public final class Timeline {
    private static final int LEFT = 200;
    private static final int PLOT_WIDTH = 900;
    private static final int TOP = 28;
    private static final int LANE_HEIGHT = 18;
    private static final int MOST_TICKS = 12;

    private record Bar(long fromEpochMillis, long toEpochMillis, String colour, String title) {}

    private final Map<String, List<Bar>> lanes = new LinkedHashMap<>();
    private final long beganMillis;
    private final long lengthMillis;

    private Timeline(Outcome outcome) {
        beganMillis = outcome.began().toEpochMilli();
        lengthMillis = Duration.between(outcome.began(), outcome.ended()).toMillis();
    }

    public static String draw(Outcome outcome) {
        var timeline = new Timeline(outcome);
        timeline.addFaults(outcome.incidents());
        timeline.addMasters(outcome.masters());
        outcome.reports().forEach(timeline::addOutages);
        outcome.reports().forEach(report -> report.anomalies().forEach(timeline::addAnomaly));
        return timeline.draw();
    }

    private void addFaults(List<Outcome.Incident> incidents) {
        incidents.stream()
                .sorted(Comparator.comparing(Outcome.Incident::kind))
                .forEach(incident -> lane(words(incident.kind()))
                        .add(new Bar(
                                incident.began().toEpochMilli(),
                                incident.ended().toEpochMilli(),
                                Svg.GREY,
                                incident.target())));
    }

    private void addMasters(List<MasterWatch.Arrival> masters) {
        masters.stream().map(MasterWatch.Arrival::pod).sorted().forEach(pod -> lane("master: " + pod));
        long until = beganMillis + lengthMillis;
        for (MasterWatch.Arrival master : masters.reversed()) {
            long from = master.time().toEpochMilli();
            lane("master: " + master.pod()).add(new Bar(from, until, Svg.BLUE, master.pod()));
            until = from;
        }
    }

    private void addOutages(WriteReport report) {
        List<Bar> lane = lane("outage: " + words(report.route()));
        for (WriteReport.Outage outage : report.outages()) {
            String length = (outage.toEpochMillis() - outage.fromEpochMillis()) + " ms";
            lane.add(new Bar(outage.fromEpochMillis(), outage.toEpochMillis(), Svg.ORANGE, length));
        }
    }

    private void addAnomaly(Anomaly anomaly) {
        lane(words(anomaly.kind()))
                .add(new Bar(anomaly.epochMillis(), anomaly.epochMillis(), Svg.ORANGE, "write " + anomaly.number()));
    }

    private List<Bar> lane(String name) {
        return lanes.computeIfAbsent(name, _ -> new ArrayList<>());
    }

    private String draw() {
        int bottom = TOP + LANE_HEIGHT * lanes.size();
        var svg = new Svg(LEFT + PLOT_WIDTH + 30, bottom + 8);
        long stepMillis = 10_000 * Math.max(1, Math.ceilDiv(lengthMillis, 10_000 * MOST_TICKS));
        for (long millis = 0; millis <= lengthMillis; millis += stepMillis) {
            int x = (int) x(beganMillis + millis);
            svg.text(x, TOP - 8, "middle", Svg.GREY, millis / 1_000 + " s");
            svg.rule(x, TOP, x, bottom, 0.25);
        }
        int y = TOP + LANE_HEIGHT / 2;
        for (var lane : lanes.entrySet()) {
            svg.text(LEFT - 12, y + 4, "end", Svg.GREY, lane.getKey());
            svg.rule(LEFT, y, LEFT + PLOT_WIDTH, y, 0.12);
            for (Bar bar : lane.getValue()) {
                double from = x(bar.fromEpochMillis());
                svg.bar(from, y, Math.max(1, x(bar.toEpochMillis()) - from), bar.colour(), bar.title());
            }
            y += LANE_HEIGHT;
        }
        return svg.finish();
    }

    private double x(long epochMillis) {
        return LEFT + (double) PLOT_WIDTH * (epochMillis - beganMillis) / lengthMillis;
    }
}
