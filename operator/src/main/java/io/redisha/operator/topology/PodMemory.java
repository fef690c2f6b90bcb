package io.redisha.operator.topology;

import io.redisha.operator.resources.Sizing;
import org.jspecify.annotations.Nullable;

/**
 * What a pod shows of its memory.
 *
 * @param sizing what its engine may use; null for a sentinel
 * @param shape the same for pods that differ only in memory; empty once the API server has refused to resize it
 * @param askedLimit the limit in its spec
 * @param grantedLimit the limit that its container runs under, or 0 if the kubelet does not say
 * @param denied whether its node has no room for {@code askedLimit}
 */
public record PodMemory(@Nullable Sizing sizing, String shape, long askedLimit, long grantedLimit, boolean denied) {}
