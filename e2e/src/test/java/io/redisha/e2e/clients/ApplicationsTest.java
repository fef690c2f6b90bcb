package io.redisha.e2e.clients;

import io.redisha.e2e.interop.ServerProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;

/** BullMQ, Spring Session and Redisson's locks share a group, which they find through its sentinels. */
class ApplicationsTest {
    private final Drill drill = new Drill();
    private final List<Application> applications = new ArrayList<>();

    @BeforeEach
    void start() throws IOException {
        List<HostAndPort> sentinels = drill.start();
        applications.add(new BullMqJobs(sentinels));
        applications.add(new SpringSessions(sentinels));
        applications.add(new RedissonLocks(sentinels));
        drill.awaitProgress(writers());
    }

    @AfterEach
    void stop() {
        try (drill) {
            writers().forEach(Writer::close);
        }
    }

    @Test
    void jobsSessionsAndLocksOutliveASwitchoverAndThenACrash() {
        assertAllKeepTheirPromises("SENTINEL FAILOVER", drill.switchOver());
        assertAllKeepTheirPromises("SIGKILL", drill.crash());
    }

    private void assertAllKeepTheirPromises(String fault, ServerProcess master) {
        drill.awaitProgress(writers());
        for (Application application : applications) {
            application.assertPromisesKept(drill, master);
            System.out.printf("%-17s %s%n", fault, application.writer());
        }
    }

    private List<Writer> writers() {
        return applications.stream().map(Application::writer).toList();
    }
}
