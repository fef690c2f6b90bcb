package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ElectionTest {
    private static final String FIRST = "a".repeat(40);
    private static final String SECOND = "b".repeat(40);

    private final World world = World.ofPlainNodes(1, 2);
    private final FakeSentinel voter = world.sentinel(0);
    private final List<Vote> answers = new ArrayList<>();

    private void ask(String candidate, long epoch) {
        Vote request = new Vote(candidate, epoch);
        voter.machine.onQuestion(world.node(0).address, request, world.now, verdict -> answers.add(verdict.vote()));
    }

    @Test
    void theFirstCandidateOfEachEpochGetsTheVote() {
        ask(FIRST, 5);
        ask(SECOND, 5);
        ask(SECOND, 4);
        ask(SECOND, 6);
        world.run(10);
        assertThat(answers)
                .containsExactly(new Vote(FIRST, 5), new Vote(FIRST, 5), new Vote(FIRST, 5), new Vote(SECOND, 6));
    }

    @Test
    void aVoteIsAnsweredOnlyOnceStoredAndOutlivesARestart() {
        voter.diskMillis = 100;
        ask(FIRST, 5);
        world.run(99);
        assertThat(answers).isEmpty();
        world.run(1);
        voter.kill();
        voter.startFromFile();
        ask(SECOND, 5);
        assertThat(answers).containsExactly(new Vote(FIRST, 5), new Vote(Vote.NOBODY, 5));
    }

    @Test
    void aVoteThatCannotBeStoredIsWithheld() {
        voter.diskWorks = false;
        ask(FIRST, 5);
        world.run(10);
        assertThat(answers).containsExactly(Vote.NONE);
    }

    @Test
    void malformedHellosAreIgnored() {
        String good = "host,26379," + FIRST + ",3,mymaster,node,6379,2";
        assertThat(Hello.parse(good)).map(Hello::encode).contains(good);
        assertThat(Stream.of(
                        "",
                        good + ",",
                        good.replace("26379", "99999"),
                        good.replace(FIRST, "short"),
                        good.replace("node", "two words"),
                        good.replace(",3,", "," + Long.MAX_VALUE + ",")))
                .allMatch(message -> Hello.parse(message).isEmpty());
    }
}
