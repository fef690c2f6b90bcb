package io.redisha.engine.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.net.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "port 7000\nrequirepass \"a b\"\n",
                "\ufeffport 7000\r\n\r\n# it's a comment\r\nrequirepass \"a b\"\r\n",
                "  PORT\t7000  \n\tRequirePass 'a b'",
                "port 1\nport \"7000\"\rrequirepass \"a\\x20b\"\r"
            })
    void aFileWorksHoweverItWasSavedOrTyped(String text) throws IOException {
        Settings settings = parse(write("redis.conf", text));
        assertThat(settings.port.get()).isEqualTo(7000);
        assertThat(settings.password.get()).isEqualTo("a b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            prot 7000                    | 'prot': unknown or unsupported setting
            port 70000                   | between 0 and 65535
            port 1 2                     | wrong number of arguments
            maxmemory 1.5gb              | must be a memory value
            maxmemory 9999999999999gb    | too large
            protected-mode true          | 'yes' or 'no'
            cluster-enabled yes          | only 'no' is supported
            maxmemory-policy oldest      | one of the following
            save 60                      | Invalid save parameters
            dbfilename a/b               | can't be a path
            group-members a:1 b          | 'b' is not of the form host:port
            dbfilename "a\\x00"          | no file can have this name
            aclfile "a\\x00"             | no file can have this name
            include "a\\x00"             | no file can have this name
            group-members [[]]:1         | Invalid host name
            include missing.conf         | cannot read missing.conf
            sentinel monitor m a 1 1     | needs --sentinel
            requirepass "hunter2         | unbalanced quotes
            requirepass hunter2 hunter2  | wrong number of arguments
            requirepass=hunter2          | write a space in place of '='
            requirepass:hunter2 x        | a space must follow
            requirepass"hunter2" x       | a space must follow
            tls-key-file-passhunter2 x   | a space must follow
            hunter2                      | no setting with a value
            daemonize yes                | add --daemonize no
            rename-command CONFIG ""     | ACL rules
            hz fast                      | parsed into an integer
            appendfsync often            | one of the following
            masterauth "hunter2\\xff"    | not UTF-8
            """)
    void aBadLineIsNamedWithItsCauseAndNoPassword(String line, String cause) throws IOException {
        String file = write("redis.conf", "# first\r\n\r\n" + line + "\r\n");
        assertThatThrownBy(() -> parse(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(file + ", line 3: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anIncludeTakesEffectInPlaceAndOptionsComeLast() throws IOException {
        String included = write("more.conf", "port 2\ntimeout 2\ndatabases 2\n");
        String file = write("redis.conf", "port 1\ninclude '" + included + "'\ntimeout 3\n");
        Settings settings = parse(file, "--databases", "4");
        assertThat(List.of(settings.port.get(), settings.idleSeconds.get(), settings.databases.get()))
                .containsExactly(2, 3, 4);
        write("more.conf", "\nnonsense\n");
        assertThatThrownBy(() -> parse(file)).hasMessageStartingWith(included + ", line 2");
        write("more.conf", "include '" + file + "'");
        assertThatThrownBy(() -> parse(file)).hasMessageContaining("include each other");
    }

    @Test
    void optionsTakeRedisForms() {
        Settings settings = parse("--port 7000", "--slaveof", "Host", "1", "--requirepass", "--a b", "--save", "");
        assertThat(settings.port.get()).isEqualTo(7000);
        assertThat(settings.replicaOf.get()).contains(new Address("host", 1));
        assertThat(settings.password.get()).isEqualTo("--a b");
        assertThat(settings.savePoints.get()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x", "hunter2", "--requirepass=hunter2", "--port"})
    void aBadArgumentIsRefusedWithNoPassword(String argument) throws IOException {
        String file = write("redis.conf", "");
        assertThatThrownBy(() -> parse(file, argument))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("the command line: ")
                .hasMessageNotContaining("nter2");
    }

    @Test
    void theSentinelFlagMayStandOnEitherSideOfTheFile() throws IOException {
        String file = write("sentinel.conf", "SENTINEL monitor m 127.0.0.1 6379 2\n");
        for (List<String> arguments : List.of(List.of(file, "--sentinel"), List.of("--sentinel", file))) {
            Configuration configuration = Configuration.parse(arguments);
            assertThat(configuration.settings().port.get()).isEqualTo(26379);
            assertThat(configuration.sentinelDirectives())
                    .map(Directive::origin)
                    .containsExactly(file + ", line 1");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "7, 7",
        "7b, 7",
        "1k, 1000",
        "1KB, 1024",
        "2m, 2000000",
        "2Mb, 2097152",
        "3g, 3000000000",
        "3gb, 3221225472"
    })
    void memoryTakesRedisUnits(String text, long bytes) {
        assertThat(parse("--maxmemory", text).maxMemory.get()).isEqualTo(bytes);
    }

    @Test
    void olderNamesWork() {
        Settings settings =
                parse("--min-slaves-to-write 2", "--repl-ping-slave-period 3", "--hash-max-ziplist-value 4");
        assertThat(List.of(settings.minReplicas.get(), settings.pingSeconds.get()))
                .containsExactly(2, 3);
        assertThat(settings.find("hash-max-listpack-value").print()).isEqualTo("4");
    }

    @Test
    void saveLinesAddUpInPlaceOfTheDefault() {
        assertThat(parse("--save 1 2", "--save 3 4").savePoints.print()).isEqualTo("1 2 3 4");
        assertThat(parse("--save 1 2", "--save", "--save 3 4").savePoints.print())
                .isEqualTo("3 4");
    }

    @Test
    void aPasswordFileLosesOnlyItsLineEnding() throws IOException {
        assertThat(parse("--requirepass-file", write("secret", " a\"b \r\n"))
                        .password
                        .get())
                .isEqualTo(" a\"b ");
        String empty = write("secret", "\n");
        assertThatThrownBy(() -> parse("--masterauth-file", empty)).hasMessageContaining("is empty");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static Settings parse(String... arguments) {
        return Configuration.parse(List.of(arguments)).settings();
    }
}
