package io.redisha.engine.server;

import static io.redisha.engine.server.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptingTest extends WithNodes {
    private static final String INCREMENT = "EVAL \"return redis.call('incr', 'n')\" 0";
    private static final String LIBRARY = "\"#!lua name=counters\\n"
            + "redis.register_function('add', function() return redis.call('incr', 'n') end)\\n"
            + "redis.register_function{function_name = 'peek', flags = {'no-writes'},"
            + " callback = function() return redis.call('get', 'n') end}\"";

    private static void awaitBusy(Wire wire) {
        eventually(() -> assertThat(wire.ask("PING")).startsWith("-BUSY"));
    }

    @Test
    void aHotLoopCanBeKilledWhereverItHides() throws IOException {
        TestNode node = start("busy-reply-threshold 1");
        Wire caller = node.connect();
        for (String script : List.of(
                "while true do end",
                "while true do pcall(function() while true do end end) end",
                "local function f() while true do end end while true do xpcall(f, f) end",
                "xpcall(error, function() while true do end end)",
                "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
                "table.sort({1, 2}, function() while true do redis.call('ping') end end)")) {
            caller.sendWords("EVAL", script, "0");
            // A connection that is made only now.
            Wire killer = node.connect();
            awaitBusy(killer);
            assertThat(killer.askAll("FUNCTION KILL", "SCRIPT KILL").getLast()).isEqualTo(OK);
            assertThat(caller.read()).as(script).startsWith("-ERR Script killed by user");
            assertThat(killer.ask("SCRIPT KILL")).startsWith("-NOTBUSY");
        }
    }

    @Test
    void aTransactionGoesOnAfterItsScriptIsKilled() throws IOException {
        TestNode node = start("busy-reply-threshold 1");
        Wire other = node.connect();
        other.askAll("MULTI", "INCR n");
        Wire killer = node.connect();
        Wire caller = node.connect().send("MULTI", "INCR n", "EVAL \"while true do end\" 0", "INCR n", "EXEC");
        awaitBusy(killer);
        assertThat(other.ask("EXEC")).startsWith("-EXECABORT").contains("BUSY");
        assertThat(killer.ask("SCRIPT KILL")).isEqualTo(OK);
        assertThat(caller.read(5).getLast()).matches("\\[1, -ERR Script killed.*, 2]");
    }

    @Test
    void aScriptThatHasWrittenEndsOnlyWithTheServerAndReplicasApplyNoneOfIt() throws IOException {
        TestNode master = start("busy-reply-threshold 1");
        TestNode replica = start().follow(master).awaitInStepWith(master);
        Wire killer = master.connect();
        Wire caller = master.connect().send("EVAL \"redis.call('set', 'k', 'v') while true do end\" 0");
        awaitBusy(killer);
        assertThat(killer.ask("SCRIPT KILL")).startsWith("-UNKILLABLE");
        assertThat(killer.ask("SHUTDOWN")).startsWith("-BUSY");
        assertThat(killer.ask("SHUTDOWN NOSAVE")).isEqualTo(Wire.CLOSED);
        assertThat(master.awaitExit()).isZero();
        assertThat(caller.read()).isEqualTo(Wire.CLOSED);
        replica.awaitInfo("master_link_status", "down");
        assertThat(replica.ask("GET k")).isEqualTo("nil");
    }

    @Test
    void aBusyReplicaAppliesNothingUntilItsScriptEnds() throws IOException {
        TestNode master = start();
        TestNode replica = start("busy-reply-threshold 1").follow(master).awaitInStepWith(master);
        Wire killer = replica.connect();
        Wire caller = replica.connect().send("EVAL \"while not redis.call('get', 'k') do end\" 0");
        awaitBusy(killer);
        master.ask("SET k v");
        awaitBusy(killer);
        assertThat(killer.ask("SCRIPT KILL")).isEqualTo(OK);
        assertThat(caller.read()).startsWith("-ERR Script killed");
        assertThat(replica.awaitInStepWith(master).ask("GET k")).isEqualTo("v");
    }

    @Test
    void aLibraryThatNeverFinishesLoadingIsRefused() throws IOException {
        assertThat(start().ask("FUNCTION LOAD \"#!lua name=endless\\nwhile true do end\""))
                .endsWith("FUNCTION LOAD timeout");
    }

    @Test
    void replicasGetAScriptsEffectsEvenIfItFailsAndRefuseItsWrites() throws IOException {
        TestNode master = start();
        TestNode replica = start().follow(master).awaitInStepWith(master);
        String script = "redis.call('set', 'a', math.random(1e9)) redis.set_repl(redis.REPL_NONE)"
                + " redis.call('set', 'local', 1) error('late')";
        assertThat(master.ask("EVAL \"" + script + "\" 0")).contains("late");
        master.ask("SET after 1");
        assertThat(replica.awaitInStepWith(master).ask("MGET a local after"))
                .isEqualTo("[" + master.ask("GET a") + ", nil, 1]");
        assertThat(replica.ask(INCREMENT)).startsWith("-READONLY");
    }

    @Test
    void librariesReachReplicasBySnapshotAndByStreamAndOutliveARestart() throws IOException {
        TestNode master = start("save 3600 1");
        TestNode early = start().follow(master).awaitInStepWith(master);
        assertThat(master.connect().askAll("FUNCTION LOAD " + LIBRARY, "FCALL add 0"))
                .containsExactly("counters", "1");
        for (TestNode replica : List.of(early, start().follow(master))) {
            assertThat(replica.awaitInStepWith(master).ask("FCALL peek 0")).isEqualTo("1");
            assertThat(replica.ask("FCALL add 0")).startsWith("-READONLY");
        }
        master.stop();
        assertThat(master.start().ask("FCALL add 0")).isEqualTo("2");
    }

    @Test
    void aSnapshotsLibraryThatHadNoRoomLoadsOnceThereIsSome() throws IOException {
        TestNode master = start();
        master.ask("FUNCTION LOAD \"#!lua name=large\\nlocal text = ('x'):rep(2e6) redis.register_function{"
                + "function_name = 'size', flags = {'no-writes'}, callback = function() return #text end}\"");
        TestNode replica = start("script-max-memory 1mb").follow(master);
        assertThat(replica.ask("FCALL size 0")).isEqualTo("-ERR Function not found");
        replica.set("script-max-memory 64mb");
        eventually(() -> assertThat(replica.ask("FCALL size 0")).isEqualTo("2000000"));
    }

    @Test
    void whatAScriptWroteReadOrPublishedWaitsForTheCommit() throws IOException {
        TestNode master = startGroup(2).getFirst();
        Wire subscriber = master.connect();
        subscriber.ask("SUBSCRIBE news");
        master.proxy.hold();
        Wire writer = master.connect()
                .send("EVAL \"redis.call('publish', 'news', 'soon') return redis.call('incr', 'n')\" 0");
        master.assertHeld(writer, "eval");
        master.assertHeld(subscriber, "eval");
        Wire reader = master.connect().send("EVAL_RO \"return redis.call('get', 'n')\" 0");
        master.assertHeld(reader, "eval_ro");
        master.proxy.heal();
        assertThat(List.of(writer.read(), reader.read(), subscriber.read()))
                .containsExactly("1", "1", "[message, news, soon]");
    }

    @Test
    void aMasterWithoutReplicasRefusesAScriptsWritesButNotItsReads() throws IOException {
        TestNode master = startGroup(2).getFirst();
        master.ask(INCREMENT);
        master.proxy.cut();
        master.awaitInfo("quorum_writable", "0");
        assertThat(master.ask(INCREMENT)).startsWith("-NOREPLICAS");
        assertThat(master.ask("EVAL \"#!lua\\nreturn 1\" 0")).startsWith("-NOREPLICAS");
        assertThat(master.ask("EVAL \"return redis.call('get', 'n')\" 0")).isEqualTo("1");
    }

    @Test
    void scriptsFollowAPlannedMove() throws IOException {
        List<TestNode> group = startGroup(2);
        TestNode old = group.getFirst();
        Wire wire = old.connect();
        assertThat(wire.askAll(INCREMENT, "FAILOVER TO " + group.get(1).hostAndPort(), INCREMENT))
                .containsExactly("1", OK, "2");
        String digest = wire.ask("SCRIPT LOAD \"return redis.call('incrby', 'n', 10)\"");
        assertThat(wire.ask("EVALSHA " + digest + " 0")).isEqualTo("12");
        assertThat(old.connect().ask(INCREMENT)).isEqualTo("13");
        assertThat(group.get(1).ask("GET n")).isEqualTo("13");
    }
}
