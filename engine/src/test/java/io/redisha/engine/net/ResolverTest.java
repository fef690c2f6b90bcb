package io.redisha.engine.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResolverTest {
    private static final InetAddress OLD = InetAddress.ofLiteral("127.0.0.2");
    private static final InetAddress NEW = InetAddress.ofLiteral("127.0.0.3");
    private static final String NO_ANSWER = "Temporary failure in name resolution";

    private final List<Runnable> lookups = new ArrayList<>();
    private Resolver.Dns dns = _ -> OLD;
    private final Resolver resolver = new Resolver(name -> dns.lookUp(name), lookups::add);

    @BeforeEach
    void learnAMember() {
        resolver.remember(Set.of("member"));
        finishLookups();
    }

    @Test
    void aMemberKeepsItsAddressWhileDnsIsSilentAndThenGetsItsNewOne() {
        assertThat(resolver.resolve("member").join()).isEqualTo(OLD);
        assertThat(resolver.resolve("member")).isCompletedWithValue(OLD);
        assertThat(lookups).hasSize(1);

        dns = _ -> NEW;
        finishLookups();

        assertThat(resolveNow("member")).isCompletedWithValue(NEW);
    }

    @Test
    void onlyAMemberKeepsItsAddressWhileDnsFails() {
        assertThat(resolveNow("stranger")).isCompletedWithValue(OLD);

        failWith(NO_ANSWER);

        assertThat(resolveNow("member")).isCompletedWithValue(OLD);
        assertThat(resolveNow("stranger")).isCompletedExceptionally();
        resolver.remember(Set.of());
        assertThat(resolveNow("member")).isCompletedExceptionally();
    }

    @Test
    void aNameThatIsGoneLosesItsAddress() {
        failWith("Name or service not known");
        resolveNow("member").handle((_, _) -> true).join();

        failWith(NO_ANSWER);

        assertThat(resolveNow("member")).isCompletedExceptionally();
    }

    private void failWith(String cause) {
        dns = name -> {
            throw new UnknownHostException(name + ": " + cause);
        };
    }

    private CompletableFuture<InetAddress> resolveNow(String host) {
        CompletableFuture<InetAddress> address = resolver.resolve(host);
        finishLookups();
        return address;
    }

    private void finishLookups() {
        lookups.forEach(Runnable::run);
        lookups.clear();
    }
}
