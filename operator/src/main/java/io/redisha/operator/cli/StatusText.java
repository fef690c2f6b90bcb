package io.redisha.operator.cli;

import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A resource's status, laid out for a terminal. */
final class StatusText {
    private static final int COLUMN_GAP = 3;

    private StatusText() {}

    static String of(RedisHA resource) {
        String name = resource.getMetadata().getNamespace() + "/"
                + resource.getMetadata().getName();
        RedisHAStatus status = resource.getStatus();
        if (status == null) {
            return name + " has no status yet. Is the operator running?\n";
        }
        boolean stale = status.observedGeneration() != resource.getMetadata().getGeneration();
        String overview = table(
                List.of("Name:", name),
                Stream.of(
                        List.of("Status:", status.summary() + (stale ? " (from before the last edit)" : "")),
                        List.of("Master:", cell(status.master())),
                        List.of(
                                "Sentinels:",
                                status.sentinels() + " of "
                                        + resource.getSpec().sentinel().replicas()),
                        List.of("Backlog:", backlog(status.backlog())),
                        List.of("Sampled:", status.sampledAt())));
        String members = table(
                List.of("POD", "ROLE", "STATE", "OFFSET", "LAG (S)"),
                status.members().stream()
                        .map(member -> List.of(
                                member.name(),
                                member.role(),
                                member.state(),
                                cell(member.offset()),
                                cell(member.lagSeconds()))));
        String conditions = table(
                List.of("CONDITION", "STATUS", "MESSAGE"),
                status.conditions().stream()
                        .map(condition -> List.of(condition.type(), condition.status(), condition.message())));
        return String.join("\n", overview, members, conditions);
    }

    private static String backlog(RedisHAStatus.@Nullable Backlog backlog) {
        if (backlog == null) {
            return cell(null);
        }
        return backlog.coversSeconds() == null
                ? backlog.size() + ", idle"
                : "%s, covers %d s at %s a second"
                        .formatted(backlog.size(), backlog.coversSeconds(), backlog.observedWriteRate());
    }

    private static String cell(@Nullable Object value) {
        return Objects.toString(value, "-");
    }

    private static String table(List<String> first, Stream<List<String>> others) {
        List<List<String>> rows = Stream.concat(Stream.of(first), others).toList();
        int[] widths = IntStream.range(0, first.size())
                .map(column -> rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .max()
                                .orElseThrow()
                        + COLUMN_GAP)
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length()))
                        .collect(Collectors.joining())
                        .stripTrailing())
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
