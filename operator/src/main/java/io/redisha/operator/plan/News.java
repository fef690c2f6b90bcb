package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.RedisHAStatus.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The changes between two statuses that deserve an event. */
public record News(List<Cause> good, List<Cause> bad) {
    /** The value that each condition has when all is well. */
    private static final Map<String, String> WELL = Map.of(
            "Ready",
            "True",
            "Stalled",
            "False",
            "Degraded",
            "False",
            Losses.CONDITION,
            "False",
            Backups.CONDITION,
            "True",
            Restoring.CONDITION,
            "True",
            "BacklogSufficient",
            "True");

    public static News between(@Nullable RedisHAStatus before, RedisHAStatus after) {
        var news = new News(new ArrayList<>(), new ArrayList<>());
        if (after.master() != null && (before == null || !after.master().equals(before.master()))) {
            news.good.add(new Cause("MasterChanged", after.master() + " is the master"));
        }
        for (Condition condition : after.conditions()) {
            String well = WELL.get(condition.type());
            Optional<Condition> previous =
                    Optional.ofNullable(before).flatMap(status -> status.condition(condition.type()));
            if (well != null && isNews(previous, condition)) {
                (well.equals(condition.status()) ? news.good : news.bad)
                        .add(new Cause(condition.reason(), condition.message()));
            }
        }
        return news;
    }

    /** Another stall, loss or backup is news even if the condition stays the same. Other conditions must flip. */
    private static boolean isNews(Optional<Condition> previous, Condition condition) {
        boolean holds = condition.status().equals("True");
        if (holds && condition.type().equals("Stalled")) {
            return !previous.map(Condition::reason).equals(Optional.of(condition.reason()));
        }
        if (holds && condition.type().equals(Losses.CONDITION)) {
            return !previous.map(Condition::message).equals(Optional.of(condition.message()));
        }
        if (Set.of(Backups.CONDITION, Restoring.CONDITION).contains(condition.type())) {
            return !condition.status().equals("Unknown")
                    && !previous.map(Condition::message).equals(Optional.of(condition.message()));
        }
        List<String> change = List.of(previous.map(Condition::status).orElse("Unknown"), condition.status());
        return change.contains("True") && change.contains("False");
    }
}
