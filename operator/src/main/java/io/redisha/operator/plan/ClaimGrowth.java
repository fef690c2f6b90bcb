package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHASpec;
import io.redisha.operator.api.Units;
import io.redisha.operator.plan.Surroundings.Claim;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Grows the volume claims, whatever the group's health: a full volume may be what ails it. */
record ClaimGrowth(RedisHASpec spec, List<Claim> claims, Map<String, String> refusals) {

    Optional<Step> next() {
        return tooSmall()
                .filter(claim -> claim.requested() < spec.volumeBytes() && !refusals.containsKey(claim.name()))
                .findFirst()
                .map(claim -> new Step.GrowClaim(claim.name(), spec.volumeBytes(), mustGrow(claim)));
    }

    Optional<Cause> awaited() {
        List<String> growing = tooSmall()
                .map(Claim::name)
                .filter(name -> !refusals.containsKey(name))
                .toList();
        return growing.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause(
                        "GrowingVolumes",
                        "Waiting for the storage to grow %s to %s"
                                .formatted(String.join(", ", growing), Units.format(spec.volumeBytes()))));
    }

    Optional<Cause> obstacle() {
        return tooSmall()
                .filter(claim -> mustGrow(claim) && refusals.containsKey(claim.name()))
                .findFirst()
                .map(claim -> new Cause(
                        "VolumeCannotGrow",
                        "%s has %s, and the spec asks for %s: %s"
                                .formatted(
                                        claim.name(),
                                        Units.format(claim.capacity()),
                                        Units.format(spec.volumeBytes()),
                                        refusals.get(claim.name()))));
    }

    Optional<String> smallestSize() {
        return claims.stream()
                .map(claim -> Math.min(claim.requested(), claim.capacity()))
                .min(Comparator.naturalOrder())
                .map(Units::format);
    }

    private Stream<Claim> tooSmall() {
        return claims.stream().filter(claim -> claim.capacity() < spec.volumeBytes());
    }

    /** The default size has room to spare, which is not worth stalling for where the storage cannot give it. */
    private boolean mustGrow(Claim claim) {
        return spec.storage().size() != null || claim.capacity() < spec.leastVolumeBytes();
    }
}
