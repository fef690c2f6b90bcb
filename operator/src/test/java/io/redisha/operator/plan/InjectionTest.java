package io.redisha.operator.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Platform;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The specs here have not passed the CRD's rules, so this shows that the operator does not lean on those. */
class InjectionTest {
    private static final String PLAIN = "TEXT";
    private static final Pattern WORD = Pattern.compile("([-\\w.:/]+)|\"((?:[ !#-\\[\\]-~]|\\\\x\\p{XDigit}{2})*+)\"");
    private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
    private static final String SPEC = """
            {sentinel: {masterName: TEXT}, config: {proc-title-template: TEXT},
             source: {host: TEXT, user: TEXT, passwordSecret: {name: mine}},
             auth: {passwordSecret: {name: mine}, rotation: TEXT, users: [{name: TEXT,
                    passwordSecret: {name: mine, key: password},
                    commands: [+get], keys: [TEXT], readOnlyKeys: [TEXT], channels: [TEXT]}]},
             backup: {prefix: TEXT, s3: {endpoint: TEXT, region: TEXT, bucket: TEXT, credentialsSecret: TEXT}},
             pod: {labels: {team: TEXT}, annotations: {team: TEXT}}, services: {master: {labels: {team: TEXT}}}}
            """;

    @Provide
    Arbitrary<String> hostile() {
        return Arbitraries.of(
                        " ",
                        "\t",
                        "\n",
                        "\r",
                        "\r\n",
                        "\0",
                        "\"",
                        "'",
                        "\\",
                        "\\x22",
                        "\\n",
                        "#",
                        "(",
                        ")",
                        "~*",
                        ">a",
                        "$(POD_NAME)",
                        "\u0085",
                        "\u2028",
                        "é",
                        "nopass",
                        "+@all",
                        "port 1",
                        "user evil on")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                // The ends keep a user's place among the others, and a password's line ending out of the matter.
                .map(pieces -> "a" + String.join("", pieces) + "z");
    }

    @Property(seed = "1", tries = 100)
    void textChangesNoWordOfThePodsFilesButItsOwn(@ForAll("hostile") String text) {
        List<List<String>> expected = configuration(SPEC, PLAIN).stream()
                .map(line ->
                        line.stream().map(word -> word.replace(PLAIN, text)).toList())
                .toList();

        assertThat(configuration(SPEC, text)).isEqualTo(expected);
    }

    @Property(seed = "1", tries = 50)
    void theNameOfASettingStaysOneWord(@ForAll("hostile") String text) {
        List<List<String>> lines = configuration("config: {TEXT: value}", text);

        assertThat(lines).hasSameSizeAs(configuration("config: {TEXT: value}", PLAIN));
        assertThat(lines)
                .filteredOn(line -> line.getLast().equals("value"))
                .singleElement()
                .matches(line -> line.size() == 2);
    }

    @Property(seed = "1", tries = 50)
    void aUserWhoseCommandHoldsAnotherRuleIsRefused(@ForAll("hostile") String text) {
        String spec = "auth: {users: [{name: app, passwordSecret: {name: mine, key: password}, commands: [TEXT]}]}";
        AccessScene access = scene(spec, "+get " + text);

        assertThat(access.user("app")).isEmpty();
        assertThat(access.faults).singleElement().asString().contains("must each be +name or -name");
    }

    private static AccessScene scene(String spec, String text) {
        String quoted = text.chars()
                .mapToObj(unit -> "\\u" + HexFormat.of().toHexDigits((char) unit))
                .collect(joining("", "\"", "\""));
        return new AccessScene(spec.replace(PLAIN, quoted))
                .put("mine", Map.of("password", text))
                .create();
    }

    /** The words of each line that a pod reads, and of its arguments. */
    private static List<List<String>> configuration(String spec, String text) {
        AccessScene access = scene(spec, text);
        assertThat(access.faults).isEmpty();
        var blueprint = new Blueprint(
                access.scene.resource,
                new Platform("engine", "Never", "cluster.local", "operator", "Never"),
                access.scene.inForce,
                Optional.empty());
        var lines = new ArrayList<List<String>>();
        ((ConfigMap) blueprint.supportingObjects().getFirst())
                .getData().values().stream().flatMap(String::lines).forEach(line -> lines.add(words(line)));
        for (Component component : Component.values()) {
            // The first is a comment with a digest.
            access.lines(component).stream().skip(1).forEach(line -> lines.add(words(line)));
            Container engine = blueprint
                    .statefulSet(component)
                    .getSpec()
                    .getTemplate()
                    .getSpec()
                    .getContainers()
                    .getFirst();
            lines.add(engine.getArgs());
        }
        return lines;
    }

    /** Reads only forms that leave no doubt. Generated passwords and hashes differ each time, and are masked. */
    private static List<String> words(String line) {
        List<MatchResult> words = WORD.matcher(line).results().toList();
        assertThat(words.stream().map(MatchResult::group).collect(joining(" "))).isEqualTo(line);
        return words.stream()
                .map(word -> word.group(1) == null ? unescape(word.group(2)) : word.group(1))
                .map(word -> word.replaceFirst("^#?[-\\p{XDigit}]{36,64}$", "masked"))
                .toList();
    }

    private static String unescape(String quoted) {
        String bytes = ESCAPE.matcher(quoted)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
