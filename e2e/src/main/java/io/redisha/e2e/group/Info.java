package io.redisha.e2e.group;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A reply to INFO. */
public record Info(Map<String, String> fields) {
    static Info parse(String reply) {
        return new Info(reply.lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1])));
    }

    public String text(String field) {
        return Objects.requireNonNull(fields.get(field), () -> "INFO has no " + field);
    }

    public long number(String field) {
        return Long.parseLong(text(field));
    }

    public boolean isMaster() {
        return text("role").equals("master");
    }

    boolean isLinkedToMaster() {
        return "up".equals(fields.get("master_link_status"));
    }

    /** The pod that answered: the first label of the name that it announces. */
    public String pod() {
        return text("announced_address").split("\\.", 2)[0];
    }
}
