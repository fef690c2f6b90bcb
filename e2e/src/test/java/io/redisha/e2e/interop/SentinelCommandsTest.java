package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;

/** The same commands, good and bad, sent to our sentinel and to Redis'. */
class SentinelCommandsTest {
    private static final String ID = "a".repeat(40);

    private static Object send(ServerProcess sentinel, String line) {
        String[] words = line.split(" ", -1);
        try {
            return sentinel.ask(jedis -> SafeEncoder.encodeObject(
                    jedis.sendCommand(() -> SafeEncoder.encode(words[0]), Arrays.copyOfRange(words, 1, words.length))));
        } catch (JedisDataException e) {
            return e.getMessage();
        }
    }

    private static ServerProcess sentinel(Program program) {
        return program.prepare().config("").options("--sentinel").start();
    }

    @Test
    void repliesAreThoseOfRedis() {
        try (ServerProcess node = Program.REDIS_72.start();
                ServerProcess otherNode = Program.REDIS_72.start();
                ServerProcess ours = sentinel(Program.REDISHA);
                ServerProcess real = sentinel(Program.REDIS_72)) {
            // Each watches a node of its own, or the two would discover each other.
            """
            ROLE
            SENTINEL MASTERS
            SENTINEL MONITOR m 127.0.0.1 PORT 0
            SENTINEL MONITOR m 127.0.0.1 PORT 2
            SENTINEL MONITOR m 127.0.0.1 PORT 2
            ROLE
            SENTINEL GET-MASTER-ADDR-BY-NAME other
            SENTINEL MASTER other
            SENTINEL REPLICAS m
            SENTINEL SENTINELS m
            SENTINEL CKQUORUM m
            SENTINEL SET m quorum 1 down-after-milliseconds 9000
            SENTINEL CKQUORUM m
            SENTINEL FAILOVER m
            SENTINEL IS-MASTER-DOWN-BY-ADDR 127.0.0.1 PORT 0 *
            SENTINEL IS-MASTER-DOWN-BY-ADDR 127.0.0.1 PORT 7 ID
            SENTINEL IS-MASTER-DOWN-BY-ADDR 127.0.0.1 PORT 6 ID
            SENTINEL IS-MASTER-DOWN-BY-ADDR 127.0.0.1 1 8 ID
            SENTINEL MONITOR n 127.0.0.1 PORT many
            SENTINEL SET m quorum 0
            SENTINEL SET m parallel-syncs 2 failover-timeout
            SENTINEL SET m no-such-option 1
            SENTINEL SET m rename-command PING
            SENTINEL SET m master-reboot-down-after-period -1
            SENTINEL SET m notification-script /bin/true
            SENTINEL CONFIG GET *
            SENTINEL CONFIG SET announce-port 1234 Announce-Hostnames YES sentinel-user u loglevel warning
            SENTINEL CONFIG SET announce-port 1 announce-port 2
            SENTINEL CONFIG SET announce-port 1 resolve-hostnames maybe
            SENTINEL CONFIG SET announce-port 1 loglevel loud
            SENTINEL CONFIG SET announce-port 1 announce-ip
            SENTINEL CONFIG SET deny-scripts-reconfig no
            SENTINEL CONFIG SET announce-port
            SENTINEL CONFIG PUT announce-port 1
            SENTINEL CONFIG GET LOG* *-user announce* loglevel nothing
            SENTINEL DEBUG info-period 5000 TILT-PERIOD 100
            SENTINEL DEBUG info-period 0
            SENTINEL DEBUG info-period
            SENTINEL DEBUG no-such-period 1
            SENTINEL INFO-CACHE other
            SENTINEL PENDING-SCRIPTS
            SENTINEL SIMULATE-FAILURE crash-after-election CRASH-AFTER-PROMOTION
            SENTINEL SIMULATE-FAILURE help
            SENTINEL SIMULATE-FAILURE fire
            SENTINEL NO-SUCH-THING
            SENTINEL MASTER
            PUBLISH news text
            PUBLISH __sentinel__:hello garbage
            SENTINEL RESET m*
            SENTINEL FLUSHCONFIG
            SENTINEL REMOVE m
            SENTINEL REMOVE m
            """.replace(" ID", " " + ID).lines().forEach(line -> assertThat(
                            send(ours, line.replace("PORT", "" + node.port())))
                    .as(line)
                    .isEqualTo(send(real, line.replace("PORT", "" + otherNode.port()))));
        }
    }

    @Test
    void aLostFileComesBackWithTheUsersAndTheState() throws IOException {
        try (ServerProcess ours = sentinel(Program.REDISHA)) {
            Object id = send(ours, "SENTINEL MYID");
            send(ours, "ACL SETUSER watcher on >hunter2 +sentinel|masters");
            Files.delete(ours.configFile());
            assertThat(send(ours, "SENTINEL CONFIG SET announce-port 7")).isEqualTo("OK");

            assertThat(send(ours.restart(), "AUTH watcher hunter2")).isEqualTo("OK");
            assertThat(send(ours, "SENTINEL MYID")).isEqualTo(id);
        }
    }

    @Test
    void setChangesAllOrNothingAndOutlivesARestart() {
        try (ServerProcess node = Program.REDIS.start();
                ServerProcess ours = sentinel(Program.REDISHA)) {
            send(ours, "SENTINEL MONITOR mymaster 127.0.0.1 " + node.port() + " 2");
            assertThat(send(ours, "SENTINEL SET mymaster failover-timeout 7000 auth-pass hunter2"))
                    .isEqualTo("OK");
            assertThat(send(ours, "SENTINEL SET mymaster quorum 5 parallel-syncs none"))
                    .asString()
                    .contains("parallel-syncs");
            assertThat(send(ours, "SENTINEL SET mymaster notification-script /bin/true"))
                    .asString()
                    .contains("denied");
            assertThat(send(ours, "SENTINEL SET mymaster auth-pass-file " + ours.configFile()))
                    .asString()
                    .contains("only in the configuration");

            assertThat(send(ours, "SENTINEL CONFIG SET sentinel-pass hunter2 announce-port 7 loglevel verbose"))
                    .isEqualTo("OK");

            assertThat(SentinelGroup.view(ours.restart()))
                    .containsEntry("quorum", "2")
                    .containsEntry("failover-timeout", "7000")
                    .doesNotContainKey("notification-script");
            assertThat(send(ours, "SENTINEL CONFIG GET *-pass *-port loglevel"))
                    .isEqualTo(List.of("sentinel-pass", "hunter2", "announce-port", "7", "loglevel", "verbose"));
            assertThat(ours.log()).contains("+set").doesNotContain("hunter2");
        }
    }
}
