package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code rows.txt}, which describes its own format. */
final class RowFile {
    private final String family;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Section.Given> data = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    private int connections = 10;
    private int pipeline = 32;
    private boolean tls;
    private List<Template> waiting = List.of();
    private int subscribers;
    private List<Template> subscription = List.of();

    private RowFile(String family) {
        this.family = family;
    }

    static List<Section> standard() throws IOException {
        try (InputStream in = requireNonNull(RowFile.class.getResourceAsStream("rows.txt"))) {
            return parse(new String(in.readAllBytes(), UTF_8));
        }
    }

    static List<Section> parse(String text) {
        List<RowFile> sections = new ArrayList<>();
        for (String entry : text.split("\\r?\\n(?![ \\t]+\\S)", -1)) {
            String line = entry.strip();
            try {
                if (line.startsWith("[") && line.endsWith("]")) {
                    sections.add(new RowFile(line.substring(1, line.length() - 1)));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    require(!sections.isEmpty(), "it is in no section");
                    sections.getLast().add(line);
                }
            } catch (IllegalArgumentException e) {
                throw new BenchFailure("Cannot read the line `" + line + "`: " + e.getMessage());
            }
        }
        return sections.stream()
                .map(section -> new Section(section.settings, section.data, section.rows))
                .toList();
    }

    private void add(String line) {
        String[] row = line.split(" +\\| +", 2);
        if (row.length == 2) {
            String name = family + ": " + row[0];
            rows.add(new Row(
                    name, Template.parse(row[1]), connections, pipeline, tls, waiting, subscribers, subscription));
            return;
        }
        String[] directive = firstAndRest(line);
        switch (directive[0]) {
            case "connections" -> connections = positive(directive[1]);
            case "pipeline" -> pipeline = positive(directive[1]);
            case "transport" -> {
                require(directive[1].matches("tcp|tls"), "the transports are tcp and tls");
                tls = directive[1].equals("tls");
            }
            case "waiting" -> waiting = Template.parse(directive[1]);
            default -> add(directive[0], firstAndRest(directive[1]));
        }
    }

    private void add(String directive, String[] arguments) {
        switch (directive) {
            case "config" -> settings.put(arguments[0], arguments[1]);
            case "given" -> data.add(new Section.Given(positive(arguments[0]), Template.parse(arguments[1]), null));
            case "let" -> data.add(new Section.Given(1, Template.parse(arguments[1]), arguments[0]));
            case "subscribers" -> {
                subscribers = positive(arguments[0]);
                subscription = Template.parse(arguments[1]);
            }
            default -> throw new IllegalArgumentException("there is no directive " + directive);
        }
    }

    private static String[] firstAndRest(String text) {
        String[] parts = text.split("\\s+", 2);
        require(parts.length == 2, "an argument is missing");
        return parts;
    }

    private static int positive(String text) {
        require(text.matches("[1-9]\\d{0,8}"), text + " is no positive number");
        return Integer.parseInt(text);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
