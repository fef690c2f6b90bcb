package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionTest extends WithNodes {
    @Test
    void anErrorWhileRunningStopsNothingButARefusalStopsAll() throws IOException {
        Wire wire = start().connect();
        assertThat(wire.askAll("MULTI", "SET k v", "INCR k", "GET k", "EXEC").getLast())
                .isEqualTo("[OK, -ERR value is not an integer or out of range, v]");
        assertThat(wire.askAll("MULTI", "DEL k", "GET", "EXEC").getLast()).startsWith("-EXECABORT");
        assertThat(wire.askAll("MULTI", "DEL k", "DISCARD", "GET k")).endsWith("v");
    }

    @ParameterizedTest
    @CsvSource({
        "SET k v, nil",
        "DEL k, nil",
        "FLUSHALL, nil",
        "SWAPDB 0 1, nil",
        "EXPIRE k 99, nil",
        "SET other v, [PONG]",
        "SETNX k w, [PONG]"
    })
    void execRunsOnlyIfNoWatchedKeyHasChanged(String interference, String outcome) throws IOException {
        TestNode node = start();
        Wire wire = node.connect();
        wire.askAll("SET k v", "WATCH k");
        node.ask(interference);
        assertThat(wire.askAll("MULTI", "PING", "EXEC")).endsWith(outcome);
        assertThat(wire.askAll("MULTI", "PING", "EXEC")).endsWith("[PONG]");
    }

    @Test
    void waitInsideATransactionAnswersAtOnce() throws IOException {
        assertThat(start().connect().askAll("MULTI", "WAIT 1 0", "EXEC")).endsWith("[0]");
    }

    @Test
    void aRefusedExecAbortsAlsoWithNoTransactionOpen() throws IOException {
        Wire wire = start().connect();
        assertThat(wire.ask("EXEC 1")).startsWith("-EXECABORT").contains("wrong number of arguments");
        assertThat(wire.ask("EVAL \"redis.call('exec')\" 0")).startsWith("-ERR This Redis command is not allowed");
    }
}
