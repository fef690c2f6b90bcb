package io.redisha.engine.store;

import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * Picks and deletes the keys that a policy values least. Each pick samples a few keys from all databases, and the best
 * candidates stay in a small pool for the picks that follow.
 */
public final class Evictor {
    private static final int POOL_SIZE = 16;

    /** Keeps idle times, which break ties between frequencies, below the frequency in a score. */
    private static final int FREQUENCY_SHIFT = 40;

    private final Keyspace keyspace;
    private final BiConsumer<Database, Slice> onEvicted;
    private final Handles sample = new Handles();
    private final Span storedKey = new Span();
    private final Scratch scratch = new Scratch();

    /** In rising order of score, so the next to go is the last. */
    private final Candidate[] pool = new Candidate[POOL_SIZE];

    private int pooled;
    private EvictionPolicy policy = EvictionPolicy.NOEVICTION;
    private int samples = 1;

    /** Its record may be long gone, so it is read only after the table has been found to hold it. */
    private static final class Candidate {
        int database;
        long hash;
        long record;
        long score;
    }

    public Evictor(Keyspace keyspace, BiConsumer<Database, Slice> onEvicted) {
        this.keyspace = keyspace;
        this.onEvicted = onEvicted;
        Arrays.setAll(pool, _ -> new Candidate());
    }

    public void configure(EvictionPolicy policy, int samples) {
        this.policy = policy;
        this.samples = samples;
        pooled = 0;
    }

    /** Returns false if the policy has no key to give up. The expiry rule must allow deleting. */
    public boolean evictOne() {
        long eligible = policy == EvictionPolicy.NOEVICTION ? 0 : countEligible();
        if (eligible == 0) {
            return false;
        }
        if (policy == EvictionPolicy.ALLKEYS_RANDOM || policy == EvictionPolicy.VOLATILE_RANDOM) {
            Database database = pickDatabase(eligible);
            evict(database, keyspace.index().randomRecord(tableOf(database)));
            return true;
        }
        do {
            sample(pickDatabase(eligible));
        } while (!evictFromPool());
        return true;
    }

    private long countEligible() {
        long count = 0;
        for (int id = 0; id < keyspace.databaseCount(); id++) {
            count += HashIndex.size(tableOf(keyspace.database(id)));
        }
        return count;
    }

    /** In proportion to their keys, so that a small database is not emptied first. */
    private Database pickDatabase(long eligible) {
        long rest = keyspace.random().nextLong(eligible);
        for (int id = 0; ; id++) {
            rest -= HashIndex.size(tableOf(keyspace.database(id)));
            if (rest < 0) {
                return keyspace.database(id);
            }
        }
    }

    private void sample(Database database) {
        sample.clear();
        keyspace.index().sample(tableOf(database), samples, sample);
        sample.prefetch();
        for (int i = 0; i < sample.size(); i++) {
            long score = score(sample.get(i));
            if (pooled < POOL_SIZE || score > pool[0].score) {
                admit(database, sample.get(i), score);
            }
        }
    }

    private void admit(Database database, long record, long score) {
        Candidate candidate = pool[pooled < POOL_SIZE ? pooled : 0];
        if (pooled == POOL_SIZE) {
            System.arraycopy(pool, 1, pool, 0, --pooled);
        }
        candidate.database = database.id();
        candidate.hash = database.hash(keyOf(record));
        candidate.record = record;
        candidate.score = score;
        int at = pooled++;
        for (; at > 0 && pool[at - 1].score > score; at--) {
            pool[at] = pool[at - 1];
        }
        pool[at] = candidate;
    }

    private boolean evictFromPool() {
        while (pooled > 0) {
            Candidate candidate = pool[--pooled];
            Database database = keyspace.database(candidate.database);
            boolean stored = HashIndex.slotOf(tableOf(database), candidate.hash, candidate.record) != HashIndex.NO_SLOT;
            // A key that has been used since it was sampled has earned its place.
            if (stored && score(candidate.record) >= candidate.score) {
                evict(database, candidate.record);
                return true;
            }
        }
        return false;
    }

    /** Higher for a key that should go sooner. It does not fall as time passes. */
    private long score(long record) {
        Usage usage = keyspace.usage();
        return switch (policy.measure()) {
            case RECENCY -> usage.idleMillis(record);
            case FREQUENCY -> usage.idleMillis(record) - ((long) usage.frequency(record) << FREQUENCY_SHIFT);
            case NONE -> -Records.expiry(record);
        };
    }

    private void evict(Database database, long record) {
        Slice key = keyOf(record);
        // A key whose time has passed is reported as expired instead.
        if (database.delete(key)) {
            onEvicted.accept(database, key);
        }
    }

    private Slice keyOf(long record) {
        return scratch.copyOf(Records.key(record, storedKey));
    }

    private long tableOf(Database database) {
        return policy.takesAllKeys() ? database.table().keys : database.table().expiring;
    }
}
