package io.redisha.operator.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.access.Encryption.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EncryptionTest {
    private static final Instant NOW = Instant.EPOCH;
    private static final int MOST_STEPS = 5;
    private static final List<Encryption> GOALS = Stream.concat(
                    Stream.of(Encryption.OFF),
                    Stream.generate(() -> Certificates.make(Certificates.EC))
                            .limit(3)
                            .flatMap(files -> Stream.of(Stage.PREFERRED, Stage.REQUIRED)
                                    .map(stage -> Encryption.of(
                                            stage,
                                            Identity.parse(files.get("tls.crt"), files.get("tls.key"), NOW),
                                            files.get("ca.crt")))))
            .toList();

    @Property(seed = "1", tries = 200)
    void membersOneStepApartReachEachOtherHoweverOftenTheGoalChanges(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 6) Integer> goals) {
        Encryption present = Encryption.OFF;
        for (int goal : goals) {
            present = step(present, GOALS.get(goal));
        }
        Encryption last = GOALS.get(goals.getLast());
        for (int i = 0; i < MOST_STEPS; i++) {
            present = step(present, last);
        }
        assertThat(present).isEqualTo(last);
    }

    @Test
    void anExpiredCertificateIsReplacedWithoutWaitingForMembersThatCannotLoadIt() {
        Instant later = Instant.now().plus(Duration.ofDays(31));

        Encryption next = GOALS.get(2).toward(GOALS.get(4), false, later);

        assertThat(next.shown()).isEqualTo(GOALS.get(4).shown());
        assertThat(reaches(next, GOALS.get(2))).isTrue();
        assertThat(GOALS.get(2).toward(Encryption.OFF, false, later)).isEqualTo(Encryption.OFF);
    }

    private static Encryption step(Encryption present, Encryption goal) {
        Encryption next = present.toward(goal, true, NOW);
        assertThat(reaches(present, next) && reaches(next, present))
                .as("%s, then %s", present.stage(), next.stage())
                .isTrue();
        assertThat(present.toward(goal, false, NOW)).isEqualTo(present);
        return next;
    }

    private static boolean reaches(Encryption from, Encryption to) {
        return from.dials()
                ? to.shown() != null && from.trusted().contains(to.shown().certificate())
                : to.stage() != Stage.REQUIRED;
    }
}
