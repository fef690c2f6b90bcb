package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PubSubTest extends WithNodes {
    @Test
    void shardChannelsAreApartFromChannelsAndPatternsAndReachReplicas() throws IOException {
        TestNode master = start();
        Wire subscriber = start().follow(master).connect();
        assertThat(subscriber.askAll("SUBSCRIBE news", "PSUBSCRIBE *", "SSUBSCRIBE news"))
                .containsExactly("[subscribe, news, 1]", "[psubscribe, *, 2]", "[ssubscribe, news, 1]");

        master.connect().askAll("SPUBLISH news first", "PUBLISH news second");

        assertThat(subscriber.read(3))
                .containsExactly("[smessage, news, first]", "[message, news, second]", "[pmessage, *, news, second]");
    }

    @Test
    void aClientsOwnMessagesFollowItsWholeReply() throws IOException {
        Wire wire = start().connect();
        wire.askAll("HELLO 3", "SUBSCRIBE news", "MULTI", "PUBLISH news first", "PUBLISH news second");

        assertThat(wire.send("EXEC", "PING").read(4))
                .containsExactly("[1, 1]", ">[message, news, first]", ">[message, news, second]", "PONG");
    }

    @Test
    void confirmationsAndMessagesPassWhereRepliesAreOff() throws IOException {
        TestNode node = start();
        Wire subscriber = node.connect().send("CLIENT REPLY OFF", "ECHO lost", "SUBSCRIBE news", "PING");
        assertThat(subscriber.read()).isEqualTo("[subscribe, news, 1]");

        node.ask("PUBLISH news hello");

        assertThat(subscriber.read()).isEqualTo("[message, news, hello]");
    }

    @Test
    void aLongMessageOnALongChannelReachesEverySubscriberWhole() throws IOException {
        TestNode node = start();
        String channel = "c".repeat(40_000);
        String message = "m".repeat(200_000);
        List<Wire> subscribers = List.of(node.connect(), node.connect());
        for (Wire subscriber : subscribers) {
            subscriber.sendWords("SUBSCRIBE", channel).read();
        }

        assertThat(node.connect().sendWords("PUBLISH", channel, message).read()).isEqualTo("2");

        for (Wire subscriber : subscribers) {
            assertThat(subscriber.read()).isEqualTo("[message, " + channel + ", " + message + "]");
        }
    }
}
