package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Records;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which clients watch which keys. */
final class Watches {
    /** @param existed whether the key was there, so that its expiry counts as a change even before it is deleted */
    record Watch(Database database, Slice key, boolean existed) {}

    private final Map<Database, Map<Slice, Set<Client>>> watchers = new HashMap<>();

    void watch(Client client, Database database, Slice key) {
        // Looked up first, since that may expire the key.
        Watch watch = new Watch(database, key.copy(), database.peekQuietly(key) != Records.NONE);
        if (watchers.computeIfAbsent(database, _ -> new HashMap<>())
                .computeIfAbsent(watch.key(), _ -> new HashSet<>())
                .add(client)) {
            client.transaction.watches.add(watch);
        }
    }

    void unwatchAll(Client client) {
        for (Watch watch : client.transaction.watches) {
            Map<Slice, Set<Client>> byKey = requireNonNull(watchers.get(watch.database()));
            byKey.computeIfPresent(
                    watch.key(), (_, clients) -> clients.remove(client) && clients.isEmpty() ? null : clients);
            if (byKey.isEmpty()) {
                watchers.remove(watch.database());
            }
        }
        client.transaction.watches.clear();
        client.transaction.conflicted = false;
    }

    void endTransaction(Client client) {
        unwatchAll(client);
        client.transaction.end();
    }

    /** Whether a watched key has changed, come or gone. */
    static boolean isConflicted(Transaction transaction) {
        for (Watch watch : transaction.watches) {
            if (watch.existed() != (watch.database().peekQuietly(watch.key()) != Records.NONE)) {
                return true;
            }
        }
        return transaction.conflicted;
    }

    void touch(Database database, Slice key) {
        if (!watchers.isEmpty()) {
            conflict(watchers.getOrDefault(database, Map.of()).getOrDefault(key, Set.of()));
        }
    }

    void touchAll(Database database) {
        watchers.getOrDefault(database, Map.of()).forEach((key, clients) -> {
            if (database.contains(key)) {
                conflict(clients);
            }
        });
    }

    private static void conflict(Set<Client> clients) {
        for (Client client : clients) {
            client.transaction.conflicted = true;
        }
    }
}
