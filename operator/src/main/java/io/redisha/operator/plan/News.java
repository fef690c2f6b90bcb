package io.redisha.operator.plan;

import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.api.RedisHAStatus.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The changes between two statuses that deserve an event. */
public record News(List<Cause> good, List<Cause> bad) {
    /** The value that each condition has when all is well. */
    private static final Map<String, String> WELL =
            Map.of("Ready", "True", "Stalled", "False", "Degraded", "False", "BacklogSufficient", "True");

    public static News between(@Nullable RedisHAStatus before, RedisHAStatus after) {
        var news = new News(new ArrayList<>(), new ArrayList<>());
        if (after.master() != null && (before == null || !after.master().equals(before.master()))) {
            news.good.add(new Cause("MasterChanged", after.master() + " is the master"));
        }
        for (Condition condition : after.conditions()) {
            String well = WELL.get(condition.type());
            // A new group is neither ready nor whole yet, and that is no news.
            Optional<String> previous = before == null
                    ? Optional.of("False").filter(_ -> condition.type().equals("Stalled"))
                    : before.condition(condition.type()).map(Condition::status);
            List<String> change = List.of(previous.orElse("Unknown"), condition.status());
            if (well != null && change.contains("True") && change.contains("False")) {
                (well.equals(condition.status()) ? news.good : news.bad)
                        .add(new Cause(condition.reason(), condition.message()));
            }
        }
        return news;
    }
}
