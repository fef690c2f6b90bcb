package io.redisha.operator.cli;

import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.Names;
import io.redisha.operator.topology.Console;
import io.redisha.operator.topology.Dialer;
import io.redisha.operator.topology.NodeReport;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Has the master hand over to a replica, which loses nothing. */
final class Switchover {
    private Switchover() {}

    static void run(Group group, @Nullable String wanted, Progress progress) {
        String master = group.master();
        RedisHA resource = group.resource();
        String successor = successor(
                group.status().members(),
                wanted == null ? null : group.member(wanted),
                pod -> resource.getSpec().replication().priority(Names.ordinal(pod)));
        progress.say("Asking " + master + " to hand over to " + successor);
        NodeReport outcome = group.ask(master, new Dialer(group.operatorLogin()), console -> {
            console.handOverTo(hostOf(successor, console), Component.DATA.port());
            return progress.await(
                    console::report,
                    report -> !report.isMaster() || !report.handingOver(),
                    _ -> "Waiting for the election");
        });
        if (outcome.isMaster()) {
            throw new Refusal(successor + " did not take over, so " + master + " goes on as master");
        }
        progress.await(
                group::status,
                status -> successor.equals(status.master()),
                _ -> "Waiting for the operator to move the Service");
        IO.println(successor + " is the master");
    }

    /** The replica in sync with the lowest priority above 0, as a sentinel would choose. */
    static String successor(
            List<RedisHAStatus.Member> members, @Nullable String wanted, ToIntFunction<String> priority) {
        return members.stream()
                .filter(member -> member.state().equals("InSync"))
                .map(RedisHAStatus.Member::name)
                .filter(pod -> priority.applyAsInt(pod) > 0 && (wanted == null || wanted.equals(pod)))
                .min(Comparator.comparingInt(priority))
                .orElseThrow(() -> new Refusal((wanted == null ? "no pod is" : wanted + " is not")
                        + " a replica that is in sync and has a priority above 0"));
    }

    private static String hostOf(String pod, Console master) {
        return master.report().replicaLags().keySet().stream()
                .filter(host -> host.startsWith(pod + "."))
                .findFirst()
                .orElseThrow(() -> new Refusal(pod + " is no longer connected to the master"));
    }
}
