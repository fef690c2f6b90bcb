package io.redisha.e2e.bench.report;

import static io.redisha.e2e.drawing.Svg.GREY;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.redisha.e2e.drawing.Svg;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The ratios as SVG: a line for each family, and on it a dot for each row, on a logarithmic scale. */
public final class Chart {
    private static final String AHEAD = Svg.BLUE;
    private static final String BEHIND = Svg.ORANGE;

    private static final List<String> TICKS = List.of("1/16", "1/8", "1/4", "1/2", "1", "2", "4", "8", "16");
    private static final int PAR_TICK = TICKS.indexOf("1");
    private static final int TICK_WIDTH = 48;
    private static final int LEFT = 210;
    private static final int RIGHT = LEFT + TICK_WIDTH * (TICKS.size() - 1);
    private static final int WIDTH = 900;
    private static final int TOP = 62;
    private static final int LINE_HEIGHT = 19;

    private final int bottom;
    private final Svg svg;

    private Chart(int lines) {
        bottom = TOP + LINE_HEIGHT * lines;
        svg = new Svg(WIDTH, bottom + 8);
    }

    /** Leaves lost writes out, as a ratio to none says nothing. */
    public static String draw(List<Result> results) {
        Map<String, List<Result>> families = results.stream()
                .filter(result -> result.measure().unit() != Unit.LOST_WRITES)
                .collect(groupingBy(result -> result.measure().family(), LinkedHashMap::new, toList()));
        return new Chart(families.size()).draw(families);
    }

    private String draw(Map<String, List<Result>> families) {
        svg.text(LEFT + PAR_TICK * TICK_WIDTH, 16, "middle", GREY, "Ratio to the better peer. Each dot is a row.");
        svg.text(LEFT, 34, "start", BEHIND, "behind");
        svg.text(RIGHT, 34, "end", AHEAD, "ahead");
        svg.text(RIGHT + 24, TOP - 8, "start", GREY, "The lowest row");
        for (int tick = 0; tick < TICKS.size(); tick++) {
            int x = LEFT + tick * TICK_WIDTH;
            svg.text(x, TOP - 8, "middle", GREY, TICKS.get(tick));
            svg.rule(x, TOP, x, bottom, tick == PAR_TICK ? 1 : 0.25);
        }
        int y = TOP + LINE_HEIGHT / 2;
        for (var family : families.entrySet()) {
            drawFamily(family.getKey(), family.getValue(), y);
            y += LINE_HEIGHT;
        }
        return svg.finish();
    }

    private void drawFamily(String name, List<Result> rows, int y) {
        svg.text(LEFT - 14, y + 4, "end", GREY, name);
        svg.rule(LEFT, y, RIGHT, y, 0.12);
        for (Result row : rows) {
            double tick = Math.clamp(PAR_TICK + Math.log(row.ratio()) / Math.log(2), 0, TICKS.size() - 1);
            svg.dot(LEFT + tick * TICK_WIDTH, y, row.ratio() < 1 ? BEHIND : AHEAD);
        }
        Result lowest = Collections.min(rows, Comparator.comparingDouble(Result::ratio));
        String colour = lowest.ratio() < 1 ? BEHIND : GREY;
        svg.text(RIGHT + 50, y + 4, "end", colour, Table.ratio(lowest));
        svg.text(RIGHT + 58, y + 4, "start", colour, lowest.measure().nameInFamily());
    }
}
