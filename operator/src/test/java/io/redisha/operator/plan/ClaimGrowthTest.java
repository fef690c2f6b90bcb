package io.redisha.operator.plan;

import static io.redisha.operator.api.Units.GI;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.plan.Surroundings.Claim;
import org.junit.jupiter.api.Test;

class ClaimGrowthTest {
    private static final String CLAIM = "data-cache-0";
    private final Scene scene = new Scene("storage: {size: 4Gi}");

    @Test
    void aClaimGrowsEvenWithNoMasterAndIsAwaited() {
        scene.nodes.forEach(Scene.Actor::powerOff);
        scene.claims.add(new Claim(CLAIM, 2 * GI, 2 * GI));
        assertThat(scene.next()).isEqualTo(new Step.GrowClaim(CLAIM, 4 * GI, true));

        scene.claims.set(0, new Claim(CLAIM, 4 * GI, 2 * GI));
        assertThat(scene.next()).isInstanceOf(Step.Wait.class);
        assertThat(scene.next().cause().reason()).isEqualTo("GrowingVolumes");
    }

    @Test
    void aLargerClaimIsLeftAlone() {
        scene.claims.add(new Claim(CLAIM, 8 * GI, 8 * GI));
        scene.claims.add(new Claim("data-cache-1", GI, 100 * GI));

        assertThat(scene.next()).isEqualTo(new Step.Idle());
    }

    @Test
    void aRefusalStallsOnlyIfTheSizeIsStatedOrTheLogWouldNotFit() {
        scene.claims.add(new Claim(CLAIM, 2 * GI, 2 * GI));
        scene.ledger.claimRefusals().put(CLAIM, "the class cannot expand");
        assertThat(scene.obstacle())
                .contains(new Cause(
                        "VolumeCannotGrow",
                        "data-cache-0 has 2Gi, and the spec asks for 4Gi: the class cannot expand"));

        scene.edit("maxMemory: 512Mi");
        assertThat(scene.obstacle()).isEmpty();
        assertThat(scene.next()).isEqualTo(new Step.Idle());

        scene.edit("maxMemory: 1Gi");
        assertThat(scene.obstacle().map(Cause::reason)).contains("VolumeCannotGrow");
    }
}
