package io.redisha.e2e.drawing;

import java.util.Locale;

/** A picture with no background, in middle tones: an image cannot tell which of GitHub's themes is around it. */
public final class Svg {
    public static final String GREY = "#757e88";
    public static final String BLUE = "#2f81f7";
    public static final String ORANGE = "#d9600d";

    private final StringBuilder elements = new StringBuilder();

    public Svg(int width, int height) {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
                        + " font-family='Helvetica, Arial, sans-serif' font-size='13'>",
                width, height);
    }

    public void text(int x, int y, String anchor, String colour, String text) {
        add("<text x='%d' y='%d' text-anchor='%s' fill='%s'>%s</text>", x, y, anchor, colour, escape(text));
    }

    public void rule(int fromX, int fromY, int toX, int toY, double opacity) {
        add("<path d='M%d %dL%d %d' stroke='%s' stroke-opacity='%s'/>", fromX, fromY, toX, toY, GREY, opacity);
    }

    public void dot(double x, int y, String colour) {
        add("<circle cx='%.1f' cy='%d' r='4' fill='%s' fill-opacity='0.75'/>", x, y, colour);
    }

    /** @param title shown when the pointer is on it */
    public void bar(double x, int y, double width, String colour, String title) {
        add(
                "<rect x='%.1f' y='%d' width='%.1f' height='10' fill='%s'><title>%s</title></rect>",
                x, y - 5, width, colour, escape(title));
    }

    public String finish() {
        return elements + "</svg>\n";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String element, Object... values) {
        elements.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
