package io.redisha.operator.plan;

import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Damage;
import io.redisha.operator.topology.DiskReport;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.NodeReport;
import io.redisha.operator.topology.PodState;
import io.redisha.operator.topology.Topology;
import java.util.Optional;

/** What to do about a volume whose files are damaged, or that takes no more writes. */
record Volumes(Names names, Topology topology) {

    /** A master that commits has every acknowledged write, so the damaged files hold none that it lacks. */
    Optional<Step> rebuild() {
        for (Member<NodeReport> node : topology.nodes()) {
            Damage damage = node.pod().damage();
            String found = damage.found();
            if (found != null && isDamaged(node) && topology.commits() && !found.equals(damage.setAside())) {
                return Optional.of(new Step.SetAside(node.pod(), found));
            }
            // A node answers while it loads, before it has come to the damage.
            if (damage.setAside() != null && node.says(report -> report.activity() != NodeReport.Activity.LOADING)) {
                return Optional.of(new Step.SetAside(node.pod(), null));
            }
        }
        return Optional.empty();
    }

    Optional<Cause> damaged() {
        return topology.nodes().stream()
                .filter(node -> isDamaged(node) && !topology.commits())
                .findFirst()
                .map(node -> new Cause(
                        "DataDamaged",
                        ("%s %s. %s. To start it empty all the same, with its files kept"
                                        + " aside: kubectl -n %s annotate --overwrite pod %s %s=%s")
                                .formatted(
                                        node.name(),
                                        node.pod().trouble(),
                                        stake(node.pod()),
                                        names.namespace(),
                                        node.name(),
                                        Names.SET_ASIDE_ANNOTATION,
                                        node.pod().damage().found())));
    }

    private static String stake(PodState pod) {
        return String.valueOf(pod.trouble()).contains(Errand.SEED)
                ? "That is the restore's snapshot. Unless another pod has loaded it or holds data, restore from"
                        + " another snapshot, as the whole group would start empty"
                : "It is rebuilt as soon as a master commits without it, and until then may hold the only copy of a"
                        + " write";
    }

    Optional<Cause> failing() {
        return topology.nodes().stream()
                .flatMap(node -> node.answer().flatMap(report -> failure(node.name(), report.disk())).stream())
                .findFirst();
    }

    static Optional<Cause> failure(String pod, DiskReport disk) {
        if (disk.error().isEmpty()) {
            return Optional.empty();
        }
        String what =
                "%s cannot %s its log: %s".formatted(pod, disk.refusesWrites() ? "write" : "compact", disk.error());
        return Optional.of(
                disk.isFull()
                        ? new Cause("VolumeFull", what + ". Raise spec.storage.size. What is stored is intact")
                        : new Cause("VolumeFailing", what + ". If the others are healthy, delete its claim and pod"));
    }

    static boolean isDamaged(Member<?> member) {
        return !member.answers() && member.pod().damage().found() != null;
    }
}
