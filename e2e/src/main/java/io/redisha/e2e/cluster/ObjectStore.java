package io.redisha.e2e.cluster;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SeaweedFS, outside the cluster and within its pods' reach. */
public final class ObjectStore implements AutoCloseable {
    public static final String ACCESS_KEY = "tester";
    public static final String SECRET_KEY = "secret";

    private static final Command INSIDE = Command.script("hack/cluster/in.sh");
    private static final Pattern OBJECT = Pattern.compile("\"FullPath\":\"/buckets/[^/]+/([^\"]+)\"");

    /** Below the range of outgoing connections. */
    private final int port = 16_000 + 8 * new Random().nextInt(500);

    private final String address;
    private final Process server;

    /** @param folder for its data */
    public ObjectStore(Cluster cluster, Path folder) {
        Cluster.requireLocal("run an object store beside");
        String node = cluster.namespace("default")
                .get(
                        "node/" + cluster.nodes().names().getFirst(),
                        "{.status.addresses[?(@.type=='InternalIP')].address}");
        address = INSIDE.with("ip", "-oneline", "route", "get", node).run().replaceFirst(".* src (\\S+).*", "$1");
        String script = Folders.CHECKOUT.resolve("hack/s3-server.sh").toString();
        server = INSIDE.with(script, folder.toString(), address, Integer.toString(port))
                .start(Redirect.DISCARD);
    }

    public String endpoint() {
        return "http://" + address + ":" + port;
    }

    /** The keys in one folder of a bucket, from the server's own listing. */
    public List<String> keys(String bucket, String folder) {
        String request = """
                exec 3<>/dev/tcp/127.0.0.1/$0
                printf 'GET %s HTTP/1.0\\r\\nAccept: application/json\\r\\n\\r\\n' "$1" >&3
                cat <&3""";
        String listing = INSIDE.with("bash", "-ec", request, Integer.toString(port + 2))
                .with("/buckets/" + bucket + "/" + folder + "/")
                .run();
        return OBJECT.matcher(listing).results().map(match -> match.group(1)).toList();
    }

    @Override
    public void close() {
        // In a cluster of namespaces the script is a child of the process that was started, which passes on no signal.
        List<ProcessHandle> processes =
                Stream.concat(server.children(), Stream.of(server.toHandle())).toList();
        processes.forEach(ProcessHandle::destroy);
        processes.forEach(process -> process.onExit().join());
    }
}
