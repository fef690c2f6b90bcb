package io.redisha.engine.server;

import static io.redisha.engine.server.Wire.CLOSED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest extends WithNodes {
    private static final String NO_KEY = "-NOPERM No permissions to access a key";

    @Test
    void aUserIsHeldToItsCommandsKeysAndChannelsAndRefusalsAreCounted() throws IOException {
        TestNode node = start("user app on >pw ~app:* %R~shared:* &news.* +@all -@dangerous");
        Wire app = logIn(node, "app pw");
        assertThat(app.askAll("SET app:1 v", "GET shared:1", "SET shared:1 v", "MGET app:1 other", "PUBLISH news.a m"))
                .containsExactly(OK, "nil", NO_KEY, NO_KEY, "0");
        assertThat(app.askAll("PUBLISH other m", "FLUSHALL", "AUTH app wrong", "ACL WHOAMI"))
                .containsExactly(
                        "-NOPERM No permissions to access a channel",
                        "-NOPERM User app has no permissions to run the 'flushall' command",
                        "-WRONGPASS invalid username-password pair or user is disabled.",
                        "app");
        assertThat(node.ask("INFO stats"))
                .contains("denied_auth:1", "denied_cmd:1", "denied_key:2", "denied_channel:1");
        assertThat(node.ask("ACL LOG"))
                .contains("reason, key, context, toplevel, object, other, username, app")
                .doesNotContain("wrong");
    }

    @Test
    void aValueThatLooksLikeAKeywordHidesNoKey() throws IOException {
        TestNode node = start("user app on nopass ~app:* ~STREAMS ~STORE +@all");
        assertThat(logIn(node, "app x")
                        .askAll(
                                "GEORADIUS app:1 0 0 1 km STORE app:2 STORE other",
                                "GEORADIUS app:1 0 0 1 km STOREDIST store STORE other",
                                "SORT app:1 STORE app:2 STORE other",
                                "XREADGROUP COUNT 1 GROUP g streams STREAMS other >"))
                .containsOnly(NO_KEY);
    }

    @Test
    void rightsAreCheckedAgainAtExecInScriptsAndAfterBlocking() throws IOException {
        TestNode node = start("user app on nopass ~* &* +@all");
        Wire queuer = logIn(node, "app x");
        Wire blocked = logIn(node, "app x").send("BLPOP list 0");
        queuer.askAll("MULTI", "SET a 1", "SET b 1");
        node.awaitInfo("blocked_clients", "1");
        node.ask("ACL SETUSER app resetkeys ~a");

        assertThat(queuer.ask("EXEC")).startsWith("[OK, -NOPERM ACLs rules changed");
        assertThat(queuer.ask("EVAL \"return redis.call('SET', 'b', 1)\" 0"))
                .startsWith("-ERR ACL failure in script: No permissions to access a key");
        node.ask("RPUSH list x");
        assertThat(blocked.read()).isEqualTo(NO_KEY);
        assertThat(node.connect().askAll("EXISTS b", "LLEN list")).containsExactly("0", "1");
        assertThat(node.ask("ACL LOG")).contains("context, multi", "context, lua");
    }

    @Test
    void sortPatternsNeedTheRightToReadEveryKeyAlsoInAScript() throws IOException {
        TestNode node = start("user app on nopass ~list +sort (+eval ~*)");
        Wire app = logIn(node, "app x");
        assertThat(app.askAll("SORT list BY w*", "EVAL \"return redis.call('SORT', 'list', 'GET', 'w*')\" 0"))
                .allMatch(reply -> reply.contains("option of SORT denied"));
        node.ask("ACL SETUSER app %R~*");
        assertThat(app.ask("SORT list BY w*")).isEqualTo("[]");
    }

    @Test
    void connectionsCloseWhenTheirUserOrTheirChannelGoes() throws IOException {
        TestNode node = start("user app on nopass &a &b +@all");
        Wire onA = logIn(node, "app x");
        Wire onB = logIn(node, "app x");
        Wire deleter = logIn(node, "app x");
        onA.ask("SUBSCRIBE a");
        onB.ask("SUBSCRIBE b");
        node.ask("ACL SETUSER app resetchannels &a");
        assertThat(onB.read()).isEqualTo(CLOSED);
        assertThat(onA.ask("PING")).contains("pong");
        assertThat(deleter.askAll("ACL DELUSER app", "PING")).containsExactly("1", CLOSED);
        assertThat(onA.read()).isEqualTo(CLOSED);
    }

    @Test
    void requirepassIsTheDefaultUsersPassword() throws IOException {
        TestNode node = start();
        Wire earlier = node.connect();
        node.set("requirepass one");
        assertThat(earlier.askAll("ACL SETUSER default >two", "CONFIG SET timeout 0", "RESET", "PING", "AUTH two"))
                .containsExactly(OK, OK, "RESET", "-" + Access.NO_AUTH, OK);
        node.set("requirepass three");
        assertThat(earlier.ask("AUTH two")).startsWith("-WRONGPASS");
        assertThat(earlier.ask("AUTH three")).isEqualTo(OK);
    }

    @Test
    void aNopassLineLeftInTheConfigDoesNotUndoRequirepass() throws IOException {
        TestNode node =
                prepare("user default on nopass ~* &* +@all").password("secret").start();
        assertThat(node.connectAnonymously().ask("PING")).isEqualTo("-" + Access.NO_AUTH);
    }

    @Test
    void aRestrictedDefaultUserDoesNotFilterWhatTheMasterSends() throws IOException {
        TestNode master = start();
        TestNode replica = start("user default on nopass %R~* +@all -set").follow(master);
        master.ask("SET k v");
        assertThat(replica.awaitInStepWith(master).ask("GET k")).isEqualTo("v");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r"})
    void aFileAsAnEditorSavesItLoadsAndSurvivesASave(String lineEnd) throws IOException {
        TestNode node = prepare("aclfile users.acl").password("secret");
        Path file = node.folder.resolve("users.acl");
        Files.writeString(
                file, "\ufeff# users\n\nUSER app ON  >pw\t%R~a %RW~* +GET (+set ~b)\n".replace("\n", lineEnd));
        node.start();
        assertThat(node.connectAnonymously().ask("PING")).isEqualTo("-" + Access.NO_AUTH);
        Wire app = logIn(node, "app pw");
        assertThat(app.ask("SET b v")).isEqualTo(OK);

        String users = node.ask("ACL LIST");
        assertThat(node.connect().askAll("ACL SAVE", "ACL LOAD", "ACL LIST")).containsExactly(OK, OK, users);
        assertThat(Files.readString(file)).doesNotContain("pw", "secret");
        assertThat(app.read()).isEqualTo(CLOSED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user b on >my hunter2   | line 2: rule 3: Syntax error
            user b +nothing         | line 2: rule '+nothing': Unknown command
            user b <hunter2         | line 2: rule 1: The password you are trying to remove
            user b (>hunter2 +get   | line 2: Unmatched parenthesis
            user b ~\u00ff          | line 2: Names and patterns must be UTF-8
            user a                  | line 2: Duplicate user 'a'
            user                    | line 2: the user has no name
            hunter2                 | line 2: should start with user
            """)
    void aBadFileChangesNothingAndItsErrorQuotesNoPassword(String line, String error) throws IOException {
        TestNode node = prepare("aclfile users.acl");
        Path file = Files.writeString(node.folder.resolve("users.acl"), "user old on nopass +ping\n");
        Wire old = logIn(node.start(), "old x");
        Files.writeString(file, "user a on\n" + line, ISO_8859_1);
        assertThat(node.ask("ACL LOAD")).contains(error).doesNotContain("hunter2");
        assertThat(node.ask("ACL USERS")).isEqualTo("[default, old]");
        assertThat(old.ask("PING")).isEqualTo("PONG");

        node.crash();
        assertThatThrownBy(node::launch).isInstanceOf(ConfigException.class).hasMessageContaining(error);
    }

    @Test
    void aRuleThatWouldReadBackDifferentlyIsRefused() throws IOException {
        Wire wire = start().connect();
        assertThat(wire.askAll(
                        "ACL SETUSER a '+select|0 +@all'",
                        "ACL SETUSER a \"~a\\n+@all\"",
                        "ACL SETUSER a '(~a) +@all)'",
                        "ACL SETUSER ''"))
                .allMatch(reply -> reply.startsWith("-ERR"));
        assertThat(wire.ask("ACL USERS")).isEqualTo("[default]");
    }

    @Test
    void passwordsReachNeitherErrorsNorMonitorsNorTheSlowLog() throws IOException {
        TestNode node = start("slowlog-log-slower-than 0");
        Wire monitor = node.connect();
        monitor.ask("MONITOR");
        Wire wire = node.connect();
        String replies = wire.askAll(
                        "ACL SETUSER a on >hunter2 +@all",
                        "ACL SETUSER a <hunter2x",
                        "ACL SETUSER a '(+get >hunter2)'",
                        "AUTH a hunter2x",
                        "HELLO 2 AUTH a hunter2",
                        "ACL DRYRUN a AUTH a hunter2",
                        "COMMAND GETKEYS MIGRATE h 1 k 0 1 AUTH hunter2",
                        "ACL LOG",
                        "SLOWLOG GET -1",
                        "ECHO end")
                .toString();
        assertThat(replies).contains("[ACL, SETUSER").doesNotContain("hunter2");
        for (String line = monitor.read(); !line.endsWith("\"end\""); line = monitor.read()) {
            assertThat(line).isNotEqualTo(CLOSED).doesNotContain("hunter2");
        }
    }

    @Test
    void everyCommandHasASummary() throws IOException {
        assertThat(start().ask("COMMAND DOCS"))
                .contains("get, [summary, Reads a string., group, string, arguments, [[name, key, type, key,")
                .doesNotContain("summary, , ");
    }

    static Wire logIn(TestNode node, String userAndPassword) throws IOException {
        Wire wire = node.connectAnonymously();
        assertThat(wire.ask("AUTH " + userAndPassword)).isEqualTo(OK);
        return wire;
    }
}
