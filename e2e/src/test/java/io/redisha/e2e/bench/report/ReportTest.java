package io.redisha.e2e.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ReportTest {
    private static final List<String> SERVERS = List.of("ours", "a", "b");

    @TempDir
    Path folder;

    @Test
    void theRatioIsToTheBetterPeerAndAboveOneWhereWeAreAhead() {
        List<Result> results = List.of(
                result("fast", Unit.RATE, 8000.0, 1000.0, 2000.0),
                result("slow", Unit.RATE, 5.0, 20.0, 1.0),
                result("quick", Unit.MILLISECONDS, 100.0, 900.0, 300.0),
                result("none lost", Unit.LOST_WRITES, 0.0, 7.0, 0.0),
                result("they lose", Unit.LOST_WRITES, 0.0, 7.0, 3.0));

        assertThat(results.stream().map(new Table(SERVERS)::line))
                .containsExactly(
                        "| fast | k/CPU s | 8,000 | 1,000 | 2,000 | 4.00 |",
                        "| slow | k/CPU s | 5.00 | 20.0 | 1.00 | **0.25** |",
                        "| quick | ms | 100 | 900 | 300 | 3.00 |",
                        "| none lost | writes | 0 | 7 | 0 | 1.00 |",
                        "| they lose | writes | 0 | 7 | 3 | inf |");
        assertThat(Table.summary(results))
                .isEqualTo("Rows behind the better peer: 1 of 5. The lowest ratio is 0.25 (slow)."
                        + " The geometric mean for throughput is 1.00.");
    }

    @Test
    void ofSeveralRunsARowComesFromTheMedianButALossIsNeverHidden() throws IOException {
        Result median = result("speed", Unit.RATE, 4.0, 2.0, 1.0);
        Result loss = result("lost", Unit.LOST_WRITES, 1.0, 9.0, 9.0);
        Result noLoss = result("lost", Unit.LOST_WRITES, 0.0, 0.0, 9.0);
        Result once = new Result(new Measure("once", Unit.BYTES), List.of("ours", "b"), List.of(1.0, 2.0));
        store("1.tsv", result("speed", Unit.RATE, 9.0, 1.0, 1.0), noLoss);
        store("2.tsv", result("speed", Unit.RATE, 5.0, 5.0, 1.0), loss);
        store("3.tsv", median, noLoss);
        Files.writeString(folder.resolve("4.tsv"), "row\tunit\tours\tb\r\n\r\nonce\tBYTES\t1\t2\r\n");

        assertThat(Merge.read(folder)).containsExactly(median, loss, once);
        assertThat(new Table(SERVERS).line(once)).isEqualTo("| once | B | 1.00 | not run | 2.00 | 2.00 |");
    }

    @Test
    void aDamagedFileIsNamed() throws IOException {
        assertThatThrownBy(() -> Merge.read(folder)).hasMessageContaining("has no results");
        Files.writeString(folder.resolve("cut.tsv"), "row\tunit\tours\tb\nspeed\tRATE\t1");
        assertThatThrownBy(() -> Merge.read(folder))
                .hasMessageEndingWith("cut.tsv, row `speed`: it has 3 cells, not 4");
    }

    @Test
    void theChartPlacesEachRatioOnALogarithmicScaleAndNamesTheLowest() throws Exception {
        String svg = Chart.draw(List.of(
                result("a & b: <half>", Unit.RATE, 1.0, 2.0, 2.0),
                result("a & b: par", Unit.RATE, 2.0, 2.0, 2.0),
                result("a & b: fourfold", Unit.BYTES, 1.0, 4.0, 4.0),
                result("c: off the scale", Unit.PERCENT, 0.0, 4.0, 4.0),
                result("c: lost", Unit.LOST_WRITES, 0.0, 4.0, 4.0)));

        Document chart =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(svg)));
        NodeList dots = chart.getElementsByTagName("circle");
        double[] x = IntStream.range(0, dots.getLength())
                .mapToDouble(i -> Double.parseDouble(((Element) dots.item(i)).getAttribute("cx")))
                .toArray();
        double doubling = x[1] - x[0];
        assertThat(doubling).isPositive();
        assertThat(x).containsExactly(x[0], x[1], x[1] + 2 * doubling, x[1] + 4 * doubling);
        assertThat(chart.getDocumentElement().getTextContent().lines()).contains("a & b", "0.50", "<half>");
    }

    private void store(String name, Result... results) throws IOException {
        ResultFile file = new ResultFile(folder.resolve(name));
        file.create(SERVERS);
        for (Result result : results) {
            file.append(result);
        }
    }

    private static Result result(String name, Unit unit, Double... values) {
        return new Result(new Measure(name, unit), SERVERS, List.of(values));
    }
}
