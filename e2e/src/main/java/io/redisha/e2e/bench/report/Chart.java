package io.redisha.e2e.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ratios as SVG: a line for each family, and on it a dot for each row, on a logarithmic scale. */
public final class Chart {
    // Middle tones on no background. An image cannot tell which of GitHub's themes is around it.
    private static final String GREY = "#757e88";
    private static final String AHEAD = "#2f81f7";
    private static final String BEHIND = "#d9600d";

    private static final List<String> TICKS = List.of("1/16", "1/8", "1/4", "1/2", "1", "2", "4", "8", "16");
    private static final int PAR_TICK = TICKS.indexOf("1");
    private static final int TICK_WIDTH = 48;
    private static final int LEFT = 210;
    private static final int RIGHT = LEFT + TICK_WIDTH * (TICKS.size() - 1);
    private static final int WIDTH = 900;
    private static final int TOP = 62;
    private static final int LINE_HEIGHT = 19;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    /** Leaves lost writes out, as a ratio to none says nothing. */
    public static String draw(List<Result> results) {
        Map<String, List<Result>> families = results.stream()
                .filter(result -> result.measure().unit() != Unit.LOST_WRITES)
                .collect(groupingBy(result -> result.measure().family(), LinkedHashMap::new, toList()));
        return new Chart().draw(families);
    }

    private String draw(Map<String, List<Result>> families) {
        int bottom = TOP + LINE_HEIGHT * families.size();
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='Helvetica, Arial, sans-serif' font-size='13'>",
                WIDTH, bottom + 8);
        text(LEFT + PAR_TICK * TICK_WIDTH, 16, "middle", GREY, "Ratio to the better peer. Each dot is a row.");
        text(LEFT, 34, "start", BEHIND, "behind");
        text(RIGHT, 34, "end", AHEAD, "ahead");
        text(RIGHT + 24, TOP - 8, "start", GREY, "The lowest row");
        for (int tick = 0; tick < TICKS.size(); tick++) {
            int x = LEFT + tick * TICK_WIDTH;
            text(x, TOP - 8, "middle", GREY, TICKS.get(tick));
            rule(x, TOP, x, bottom, tick == PAR_TICK ? 1 : 0.25);
        }
        int y = TOP + LINE_HEIGHT / 2;
        for (var family : families.entrySet()) {
            drawFamily(family.getKey(), family.getValue(), y);
            y += LINE_HEIGHT;
        }
        return svg + "</svg>\n";
    }

    private void drawFamily(String name, List<Result> rows, int y) {
        text(LEFT - 14, y + 4, "end", GREY, name);
        rule(LEFT, y, RIGHT, y, 0.12);
        for (Result row : rows) {
            double tick = Math.clamp(PAR_TICK + Math.log(row.ratio()) / Math.log(2), 0, TICKS.size() - 1);
            add(
                    "<circle cx='%.1f' cy='%d' r='4' fill='%s' fill-opacity='0.75'/>",
                    LEFT + tick * TICK_WIDTH, y, row.ratio() < 1 ? BEHIND : AHEAD);
        }
        Result lowest = Collections.min(rows, Comparator.comparingDouble(Result::ratio));
        String colour = lowest.ratio() < 1 ? BEHIND : GREY;
        text(RIGHT + 50, y + 4, "end", colour, Table.ratio(lowest));
        text(RIGHT + 58, y + 4, "start", colour, lowest.measure().nameInFamily());
    }

    private void text(int x, int y, String anchor, String colour, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        add("<text x='%d' y='%d' text-anchor='%s' fill='%s'>%s</text>", x, y, anchor, colour, escaped);
    }

    private void rule(int fromX, int fromY, int toX, int toY, double opacity) {
        add("<path d='M%d %dL%d %d' stroke='%s' stroke-opacity='%s'/>", fromX, fromY, toX, toY, GREY, opacity);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
