package io.redisha.e2e.clients;

import static io.redisha.e2e.interop.SentinelGroup.NAME;
import static io.redisha.e2e.interop.SentinelGroup.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

import io.redisha.e2e.interop.ServerProcess;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;
import org.springframework.session.events.AbstractSessionEvent;
import org.springframework.session.events.SessionCreatedEvent;
import org.springframework.session.events.SessionDeletedEvent;
import org.springframework.session.events.SessionExpiredEvent;
import redis.clients.jedis.HostAndPort;

/** Spring Session's indexed repository, in which one user after another logs in. It turns keyspace events on itself. */
final class SpringSessions implements Application {
    @EnableRedisIndexedHttpSession
    static class Sessions {}

    private record Event(Class<?> type, String sessionId) {}

    private final Set<Event> events = ConcurrentHashMap.newKeySet();

    /** By user, the first of whom logged in under the first master. */
    private final NavigableMap<String, String> sessionIds =
            new ConcurrentSkipListMap<>(Comparator.comparing(Long::valueOf));

    private final RedisIndexedSessionRepository repository;
    private final Writer writer;

    SpringSessions(List<HostAndPort> sentinels) {
        var redis = new RedisSentinelConfiguration(
                NAME, sentinels.stream().map(HostAndPort::toString).collect(Collectors.toSet()));
        redis.setPassword(PASSWORD);
        redis.setSentinelPassword(PASSWORD);
        var context = new AnnotationConfigApplicationContext();
        context.registerBean(LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(redis));
        context.register(Sessions.class);
        context.addApplicationListener(event -> {
            if (event instanceof AbstractSessionEvent about) {
                events.add(new Event(about.getClass(), about.getSessionId()));
            }
        });
        context.refresh();
        repository = context.getBean(RedisIndexedSessionRepository.class);
        writer = new JavaWriter(
                "Spring Session", PAUSE, (_, user) -> sessionIds.put(user, logIn(user)) == null, context::close);
    }

    private String logIn(String user) {
        var session = repository.createSession();
        session.setAttribute(PRINCIPAL_NAME_INDEX_NAME, user);
        repository.save(session);
        return session.getId();
    }

    @Override
    public Writer writer() {
        return writer;
    }

    @Override
    public void assertPromisesKept(Drill drill, ServerProcess master) {
        Map.copyOf(sessionIds)
                .forEach((user, id) -> assertThat(repository.findByPrincipalName(user))
                        .as("the sessions of user %s", user)
                        .containsOnlyKeys(id));

        // Pub/sub keeps nothing for a listener that is still on its way to the new master.
        drill.eventually(() -> {
            assertThat(master.<List<String>>ask(jedis -> jedis.pubsubChannels("__keyevent@*")))
                    .hasSize(2);
            assertThat(master.<Long>ask(jedis -> jedis.pubsubNumPat())).isPositive();
        });
        String toDelete = sessionIds.pollFirstEntry().getValue();
        String toExpire = sessionIds.pollFirstEntry().getValue();
        String created = logIn("newcomer");
        repository.deleteById(toDelete);
        var idle = repository.findById(toExpire);
        idle.setMaxInactiveInterval(Duration.ofSeconds(1));
        repository.save(idle);
        drill.eventually(() -> assertThat(events)
                .contains(
                        new Event(SessionCreatedEvent.class, created),
                        new Event(SessionDeletedEvent.class, toDelete),
                        new Event(SessionExpiredEvent.class, toExpire)));
        assertThat(repository.findById(toDelete)).isNull();
        assertThat(repository.findById(toExpire)).isNull();
    }
}
