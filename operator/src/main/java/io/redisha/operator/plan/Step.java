package io.redisha.operator.plan;

import io.redisha.operator.api.Units;
import io.redisha.operator.resources.Sizing;
import io.redisha.operator.topology.PodState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one thing to do next. */
public sealed interface Step {
    Cause cause();

    /** Whether the operator is neither acting nor awaiting anything. */
    default boolean isRest() {
        return this instanceof Idle || this instanceof Paused;
    }

    record Idle() implements Step {
        @Override
        public Cause cause() {
            return new Cause("UpToDate", "The group matches its spec");
        }
    }

    record Paused() implements Step {
        @Override
        public Cause cause() {
            return new Cause("Paused", "spec.paused stops all changes");
        }
    }

    record Wait(Cause cause) implements Step {}

    record Configure(PodState node, Map<String, String> settings) implements Step {
        @Override
        public Cause cause() {
            return setting(settings, node);
        }
    }

    record Tune(PodState sentinel, Map<String, String> settings) implements Step {
        @Override
        public Cause cause() {
            return setting(settings, sentinel);
        }
    }

    /** Asks one node about a new entry of spec.config, before any pod depends on it to start. */
    record TrySetting(PodState node, String name, String value) implements Step {
        @Override
        public Cause cause() {
            return setting(Map.of(name, value), node);
        }
    }

    /** Gives spec.config to a process that may have started from an older file, or in which a client has changed it. */
    record ApplyConfig(PodState node, String runId, Map<String, String> config) implements Step {
        @Override
        public Cause cause() {
            return setting(config, node);
        }
    }

    /** Asks Kubernetes for a running pod's memory, in bytes. */
    record Resize(PodState node, long request, long limit) implements Step {
        @Override
        public Cause cause() {
            return new Cause("Resizing", "Asking for " + Units.format(limit) + " for " + node.name() + ", in place");
        }
    }

    /** Records on a pod that has its memory that it now matches the newest template. */
    record Resized(PodState node, Sizing sizing, String revision) implements Step {
        @Override
        public Cause cause() {
            return new Cause("Resized", node.name() + " has " + Units.format(sizing.limit()) + ", with no restart");
        }
    }

    /** @param finished the node's compactions so far */
    record Compact(PodState node, String occasion, long finished) implements Step {
        @Override
        public Cause cause() {
            return new Cause("Shrinking", "Compacting the log of " + node.name() + ", to load in a smaller pod");
        }
    }

    /** @param needed false if the group can do without, should the storage refuse */
    record GrowClaim(String claim, long bytes, boolean needed) implements Step {
        @Override
        public Cause cause() {
            return new Cause("GrowingVolumes", "Asking for " + Units.format(bytes) + " for " + claim);
        }
    }

    record Replace(PodState pod, Surroundings.NodeLoss loss) implements Step {
        @Override
        public Cause cause() {
            return new Cause(
                    "Replacing",
                    switch (loss) {
                        case Surroundings.NodeLoss.OfPod(var node) ->
                            "Removing " + pod.name() + ", whose node " + node + " is gone";
                        case Surroundings.NodeLoss.OfVolume volume ->
                            "Deleting " + volume.claim() + ", whose node is gone. " + pod.name()
                                    + " syncs from the master";
                    });
        }
    }

    record Restart(PodState pod) implements Step {
        @Override
        public Cause cause() {
            return new Cause("Restarting", "Restarting " + pod.name() + " to bring it up to date");
        }
    }

    /** @param folder where the node's next start is to move its files, or null to take that order back */
    record SetAside(PodState node, @Nullable String folder) implements Step {
        @Override
        public Cause cause() {
            return folder == null
                    ? new Cause("Rebuilding", node.name() + " runs again")
                    : new Cause(
                            "Rebuilding",
                            "%s %s. Its files move to set-aside/%s on its volume, and it syncs from the master"
                                    .formatted(node.name(), node.trouble(), folder));
        }
    }

    record Switchover(PodState sentinel, Cause cause) implements Step {}

    /** Names only: a value of spec.config may be a secret. */
    private static Cause setting(Map<String, String> settings, PodState pod) {
        return new Cause("Configuring", "Setting " + String.join(", ", settings.keySet()) + " on " + pod.name());
    }
}
