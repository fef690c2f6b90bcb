package io.redisha.engine.net;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Looks names up anew each time, as a pod's name moves to another address. A failover needs new connections between
 * members even while DNS is down, so their last addresses then stand in.
 */
final class Resolver {
    private static final long PATIENCE_MILLIS = 250;

    /** How glibc words EAI_AGAIN. Java has no other sign that no server answered. */
    private static final String NO_ANSWER = "Temporary failure in name resolution";

    interface Dns {
        InetAddress lookUp(String name) throws UnknownHostException;
    }

    private final Dns dns;
    private final Executor threads;

    /** Callers that ask for a name together share one lookup, so slow DNS cannot pile up threads. */
    private final Map<String, CompletableFuture<InetAddress>> lookups = new ConcurrentHashMap<>();

    private final Map<String, InetAddress> lastAddresses = new ConcurrentHashMap<>();
    private volatile Set<String> members = Set.of();

    Resolver(Dns dns, Executor threads) {
        this.dns = dns;
        this.threads = threads;
    }

    /** Learns the present addresses of these hosts, and forgets all others. */
    @SuppressWarnings("FutureReturnValueIgnored") // Only what the lookup leaves behind is wanted.
    void remember(Set<String> hosts) {
        members = hosts;
        lastAddresses.keySet().retainAll(hosts);
        hosts.forEach(this::resolve);
    }

    CompletableFuture<InetAddress> resolve(String host) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(literal);
        }
        var fresh = new CompletableFuture<InetAddress>();
        CompletableFuture<InetAddress> shared = lookups.putIfAbsent(host, fresh);
        if (shared != null) {
            return shared;
        }
        InetAddress last = lastAddresses.get(host);
        threads.execute(() -> lookUp(host, fresh));
        return last == null ? fresh : fresh.completeOnTimeout(last, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void lookUp(String host, CompletableFuture<InetAddress> answer) {
        try {
            InetAddress address = find(host);
            lookups.remove(host);
            answer.complete(address);
        } catch (UnknownHostException | RuntimeException e) {
            lookups.remove(host);
            answer.completeExceptionally(e);
        }
    }

    private InetAddress find(String host) throws UnknownHostException {
        try {
            InetAddress address = dns.lookUp(host);
            if (members.contains(host)) {
                lastAddresses.put(host, address);
            }
            return address;
        } catch (UnknownHostException e) {
            InetAddress last = lastAddresses.get(host);
            if (last != null && String.valueOf(e.getMessage()).contains(NO_ANSWER)) {
                return last;
            }
            lastAddresses.remove(host);
            throw e;
        }
    }
}
