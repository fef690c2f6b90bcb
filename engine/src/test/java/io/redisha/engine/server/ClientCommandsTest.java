package io.redisha.engine.server;

import static io.redisha.engine.server.Wire.CLOSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientCommandsTest extends WithNodes {
    @Test
    void theListShowsWhatEachClientIsDoing() throws IOException {
        TestNode node = start();
        Wire busy = node.connect();
        String id = busy.askAll(
                        "CLIENT ID",
                        "CLIENT NO-EVICT on",
                        "CLIENT NO-TOUCH on",
                        "CLIENT SETINFO lib-ver 1.2",
                        "HELLO 3",
                        "CLIENT TRACKING on",
                        "WATCH k",
                        "SET k v",
                        "MULTI",
                        "GET k")
                .getFirst();
        node.connect().askAll("SUBSCRIBE a", "PSUBSCRIBE b*", "SSUBSCRIBE c");

        assertThat(node.ask("CLIENT LIST ID 0 " + id))
                .hasLineCount(1)
                .contains(" flags=xtdeT ", " multi=1 ", " cmd=get user=default redir=0 resp=3 lib-name= lib-ver=1.2");
        assertThat(node.ask("CLIENT LIST TYPE pubsub")).hasLineCount(1).contains(" flags=P db=0 sub=1 psub=1 ssub=1 ");
        assertThat(node.ask("CLIENT LIST TYPE other")).isEqualTo("-ERR Unknown client type 'other'");
        assertThat(busy.askAll("RESET", "CLIENT INFO").getLast()).contains(" flags=N ", " multi=-1 ", " resp=2 ");
    }

    @Test
    void aKillTakesOnlyClientsThatMatchEveryFilterAndSparesItsCallerUnlessTold() throws IOException {
        TestNode node = start();
        node.ask("ACL SETUSER alice on nopass +@all");
        List<Wire> wires = List.of(node.connect(), node.connect(), node.connect());
        for (Wire wire : wires) {
            wire.ask("AUTH alice any");
        }
        Wire caller = wires.getFirst();
        String address = wires.get(1).ask("CLIENT INFO").replaceFirst("(?s).* addr=(\\S+).*", "$1");

        assertThat(caller.askAll(
                        "CLIENT KILL USER nobody",
                        "CLIENT KILL USER default ADDR " + address,
                        "CLIENT KILL " + address,
                        "CLIENT KILL " + address,
                        "CLIENT KILL USER alice LADDR " + TestNode.HOST + ":" + node.port,
                        "CLIENT KILL USER alice SKIPME no"))
                .containsExactly("-ERR No such user 'nobody'", "0", OK, "-ERR No such client", "1", "1");

        for (Wire wire : wires) {
            assertThat(wire.read()).isEqualTo(CLOSED);
        }
        assertThat(node.info("role")).isEqualTo("master");
    }
}
