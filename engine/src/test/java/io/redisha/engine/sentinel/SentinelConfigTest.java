package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.ConfigFile;
import io.redisha.engine.config.Directive;
import io.redisha.engine.net.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SentinelConfigTest {
    private static final String ID = "1".repeat(40);
    private static final String PEER = "2".repeat(40);

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("sentinel.conf"), text);
    }

    private static SentinelConfig load(Path file, Directive... commandLine) {
        return new SentinelConfig(
                Stream.concat(ConfigFile.read(file).stream(), Stream.of(commandLine))
                        .filter(directive -> directive.name().equals("sentinel"))
                        .toList(),
                file.getParent());
    }

    private static void rewrite(Path file) throws IOException {
        SentinelConfig config = load(file);
        new StateFile(file).write(config.lines(ID, config.currentEpoch(), config.groups()));
    }

    @Test
    void aRewriteKeepsTheStateTheUsersLinesAndThePermissions() throws IOException {
        Path file = file("""
                # café
                port 26379
                SENTINEL Down-After-Milliseconds mymaster 1500
                sentinel monitor mymaster 10.0.0.1 6379 2
                sentinel auth-pass mymaster "two \\"words\\"\\n"
                sentinel members mymaster a:1 B:2
                sentinel config-epoch mymaster 4
                sentinel leader-epoch mymaster 5
                sentinel known-slave mymaster 10.0.0.2 6379
                sentinel known-sentinel mymaster 10.0.0.3 26379 %s
                sentinel current-epoch 6
                """.formatted(PEER).replace("\n", "\r\n"));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        rewrite(file);
        String once = Files.readString(file);
        rewrite(file);

        assertThat(Files.readString(file)).isEqualTo(once).startsWith("# café\r\nport 26379\r\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        SentinelConfig config = load(file);
        GroupState group = config.groups().getFirst();
        assertThat(config.identity(1, "", new Random(1)).id()).isEqualTo(ID);
        assertThat(List.of(group.configEpoch(), group.voteEpoch(), config.currentEpoch()))
                .containsExactly(4L, 5L, 6L);
        assertThat(group.replicas()).containsExactly(new Address("10.0.0.2", 6379));
        assertThat(group.sentinels()).containsExactly(Map.entry(new Address("10.0.0.3", 26379), PEER));
        assertThat(group.settings().downAfterMillis()).isEqualTo(1500);
        assertThat(group.settings().credentials().password()).isEqualTo("two \"words\"\n");
        assertThat(group.settings().members()).containsExactly(new Address("a", 1), new Address("b", 2));
    }

    @Test
    void eachMastersLinesStayUnderTheirComments() throws IOException {
        String text = """
                # Sessions
                sentinel down-after-milliseconds a 1000
                sentinel monitor a h 1 1
                # Carts
                sentinel monitor b h 2 1
                sentinel down-after-milliseconds b 2000
                """;
        Path file = file(text);
        rewrite(file);
        assertThat(Files.readString(file)).startsWith(text);
    }

    @Test
    void aSettingThatWasClearedLeavesNoLine() {
        GroupSettings settings = new GroupSettings(Path.of("/bin"))
                .with("notification-script", "true")
                .with("rename-command", List.of("ping", "pong"));
        assertThat(settings.lines()).hasSize(2);
        assertThat(settings.with("notification-script", "")
                        .with("rename-command", List.of("PING", "ping"))
                        .lines())
                .isEmpty();
    }

    @Test
    void aPasswordFromAFileIsNotCopiedIntoTheConfiguration() throws IOException {
        Path secret = Files.writeString(folder.resolve("password"), "hunter2\n");
        Path file = file("sentinel monitor m h 1 1\nsentinel auth-pass-file m " + secret);
        rewrite(file);
        assertThat(Files.readString(file)).doesNotContain("hunter2");
        assertThat(load(file).groups().getFirst().settings().credentials().password())
                .isEqualTo("hunter2");
    }

    @Test
    void anElectedMasterInTheFileWinsOverTheCommandLine() throws IOException {
        Path file = file("sentinel monitor m elected 1 1\nsentinel config-epoch m 3");
        Directive option = new Directive("sentinel", List.of("monitor", "m", "first", "1", "1"), "command line");
        assertThat(load(file, option).groups().getFirst().master().host()).isEqualTo("elected");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            monitor m h 1 1                  | Duplicate master name
            monitor n h 70000 1              | Invalid port
            monitor n h 1 0                  | 0 is not between 1 and
            monitor a,b h 1 1                | spaces or commas
            monitor n h 1                    | wrong number of arguments
            down-after-milliseconds m soon   | is not a whole number
            down-after-milliseconds other 1  | no 'sentinel monitor' line
            no-such-thing m 1                | no-such-thing: unknown setting
            members m host-without-port      | host:port
            myid short                       | 40 letters or digits
            notification-script m /not/there | not an executable file
            resolve-hostnames maybe          | yes or no
            """)
    void aBadLineIsRefusedWithItsPlaceAndCause(String line, String cause) throws IOException {
        Path file = file("sentinel monitor m h 1 1\nsentinel " + line);
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("sentinel.conf, line 2", cause);
    }
}
