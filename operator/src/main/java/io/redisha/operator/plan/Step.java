package io.redisha.operator.plan;

import io.redisha.operator.topology.PodState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one thing to do next. */
public sealed interface Step {
    Cause cause();

    record Idle() implements Step {
        @Override
        public Cause cause() {
            return new Cause("UpToDate", "The group matches its spec");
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

    /** Gives spec.config to a process that may have started from an older file. */
    record ApplyConfig(PodState node, String runId, Map<String, String> config) implements Step {
        @Override
        public Cause cause() {
            return setting(config, node);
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
