package io.redisha.e2e.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Each pod that becomes a ready endpoint of the master Service, as a watch such as kube-proxy's hears of it. */
public final class MasterWatch implements AutoCloseable {
    public record Arrival(String pod, Instant time) {}

    private static final String READY_PODS =
            "{{range .endpoints}}{{if .conditions.ready}}{{.targetRef.name}} {{end}}{{end}}{{println}}";

    private final List<Arrival> arrivals = new CopyOnWriteArrayList<>();
    private final Process watch;

    /** Returns once it has heard of the present master, which is the first arrival. */
    public MasterWatch(Group group) {
        watch = group.namespace()
                .kubectl("get", "endpointslices", "--watch", "--output=go-template=" + READY_PODS)
                .with("--selector=kubernetes.io/service-name=" + group.masterService())
                .start(Redirect.DISCARD);
        Thread.ofPlatform().daemon().start(this::follow);
        Group.eventually("the master's endpoint").until(() -> !arrivals.isEmpty());
    }

    public List<Arrival> arrivals() {
        return List.copyOf(arrivals);
    }

    private void follow() {
        var present = new HashSet<String>();
        watch.inputReader(UTF_8).lines().forEach(line -> {
            Instant now = Instant.now();
            List<String> pods =
                    Stream.of(line.split(" ")).filter(pod -> !pod.isEmpty()).toList();
            present.retainAll(pods);
            pods.stream().filter(present::add).forEach(pod -> arrivals.add(new Arrival(pod, now)));
        });
    }

    @Override
    public void close() {
        watch.descendants().forEach(ProcessHandle::destroy);
        watch.toHandle().destroy();
    }
}
