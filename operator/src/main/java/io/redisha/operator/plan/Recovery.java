package io.redisha.operator.plan;

import io.redisha.operator.plan.Conditions.Finding;
import io.redisha.operator.resources.Errand;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What backups and a restore, for a group that has them, mean for the rest of its reconcile. */
public record Recovery(Backups backups, Optional<Restoring> restoring) {
    public Optional<Errand.Restore> errand() {
        return restoring.flatMap(Restoring::errand);
    }

    /** Pods that were made without their snapshot would start an empty group. */
    public boolean mayMakePods() {
        return restoring.isEmpty() || errand().isPresent();
    }

    public Optional<Cause> obstacle() {
        return restoring.flatMap(Restoring::obstacle);
    }

    public boolean awaitsDownloads() {
        return restoring.filter(Restoring::awaitsDownloads).isPresent();
    }

    /** By the type of their condition. */
    Map<String, Finding> findings() {
        var findings = new TreeMap<String, Finding>();
        backups.finding().ifPresent(finding -> findings.put(Backups.CONDITION, finding));
        restoring.ifPresent(restore -> findings.put(Restoring.CONDITION, restore.finding()));
        return findings;
    }

    /** For the summary. */
    Optional<String> backupTrouble() {
        return backups.finding()
                .filter(finding -> finding.status().equals("False"))
                .map(finding -> finding.cause().reason());
    }
}
