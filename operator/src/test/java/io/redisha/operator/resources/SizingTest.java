package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.GI;
import static io.redisha.operator.api.Units.MI;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.redisha.operator.api.Crd;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
    @Test
    void thirtySecondsAtTwoMebibytesGiveABacklogOf120() {
        Sizing sizing = sizing("replication: {reconnectTime: 30s, writeRate: 2Mi}");

        assertThat(sizing.settings()).containsEntry("repl-backlog-size", Long.toString(120 * MI));
    }

    @Test
    void theDefaultPodIsAsTheManualSays() {
        Sizing sizing = sizing("{}");

        assertThat(List.of(
                        sizing.backlog(),
                        sizing.replicaBuffer(),
                        sizing.heap(),
                        sizing.direct(),
                        sizing.scripts(),
                        sizing.pod()))
                .containsExactly(60 * MI, 93 * MI, 163 * MI, 96 * MI, 32 * MI, 768 * MI);
    }

    @Property(seed = "1")
    void thePodHoldsEverythingAtItsLimitAndNoReplicaIsDroppedInsideTheBacklog(
            @ForAll @LongRange(min = 16 * MI, max = 1024 * GI) long data,
            @ForAll @IntRange(min = 1, max = 600) int seconds,
            @ForAll @LongRange(min = 1024, max = 16 * MI) long rate,
            @ForAll @IntRange(min = 2, max = 12) int halves) {
        Sizing sizing = sizing("{maxMemory: %d, replication: {reconnectTime: %ds, writeRate: %d, backlogHeadroom: %s}}"
                .formatted(data, seconds, rate, halves / 2.0));

        assertThat(2 * sizing.backlog()).isGreaterThanOrEqualTo(seconds * rate * halves);
        assertThat(sizing.replicaBuffer()).isGreaterThanOrEqualTo(sizing.backlog() + sizing.largestRequest());
        assertThat(sizing.heap()).isGreaterThan(2 * sizing.largestRequest());
        assertThat(sizing.pod())
                .isGreaterThan(
                        data + sizing.replicaBuffer() + sizing.heap() + sizing.direct() + sizing.scripts() + 70 * MI);
    }

    @Test
    void tooLittleMemoryIsRefusedWithTheArithmetic() {
        assertThat(sizing("pod: {resources: {limits: {memory: 768Mi}}}").shortfall())
                .isEmpty();
        assertThat(sizing("pod: {resources: {limits: {memory: 767Mi}}}").shortfall())
                .contains("spec.pod.resources.limits.memory is 767Mi, and a data pod needs 768Mi: data 256Mi x 1.125"
                        + " + backlog 60Mi + pending for replicas 33Mi + heap 163Mi + direct memory 96Mi + scripts 32Mi"
                        + " + JVM 96Mi");
    }

    @ParameterizedTest
    @CsvSource({"1mb, 768", "32mb, 768", "64MB, 800", "67108864, 800", "100m, 832", "1gb, 1760", "2gb, 768", "lots, 768"
    })
    void thePodGrowsByWhatScriptsAreGivenBeyondTheirUsualShare(String stated, long mebibytes) {
        Sizing sizing = sizing("config: {Script-Max-Memory: '" + stated + "'}");

        assertThat(sizing.limit()).isEqualTo(mebibytes * MI);
        var pod = new PodBuilder()
                .withNewMetadata()
                .withAnnotations(SizedPods.annotations(sizing))
                .endMetadata();
        assertThat(SizedPods.sizing(pod.build())).contains(sizing);
    }

    @Test
    void theEngineHoldsScriptsToTheirShareUnlessTheSpecSaysOtherwise() {
        var spec = Crd.resource("config: {script-max-memory: 64mb}").getSpec();
        var settings = new Settings(spec, new Names("shop", "cache", "cluster.local"), InForce.atCreation(spec));

        assertThat(settings.dataFile()).endsWith("script-max-memory " + 32 * MI + "\nscript-max-memory 64mb\n");
    }

    @Test
    void theLargestValueRisesOnlyWhenItIsStated() {
        Sizing first = sizing("{}");

        assertThat(Stream.of("maxMemory: 8Gi", "maxMemory: 128Mi", "maxValueSize: 100Mi")
                        .map(spec ->
                                first.changedTo(Crd.resource(spec).getSpec()).largestValue() / MI))
                .containsExactly(32L, 16L, 100L);
    }

    private static Sizing sizing(String specYaml) {
        return Sizing.of(Crd.resource(specYaml).getSpec());
    }
}
