package io.redisha.engine.store;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * How lately and how often each key is used, kept in 32 bits of its record.
 *
 * <pre>time of last use (31 bits) | 0      or      time of last use (23 bits) | frequency (8 bits) | 1</pre>
 *
 * Either form can be read as the other, so a change of policy needs no pass over the keys. The time wraps after 198
 * days.
 */
public final class Usage {
    public static final int MAX_FREQUENCY = 255;
    public static final int NOT_STATED = -1;

    /** Gives a new key the time to be used again before it is evicted. */
    private static final int INITIAL_FREQUENCY = 5;

    private static final int HAS_FREQUENCY = 1;
    private static final int FREQUENCY_FORM_TIME = -1 << 9;
    private static final int MILLIS_SHIFT = 2;

    /** A use that seems to lie less than this ahead came before the clock was set back. */
    private static final long MAX_CLOCK_STEP_MILLIS = Duration.ofDays(1).toMillis();

    private static final long MAX_IDLE_MILLIS = (1L << (Integer.SIZE + MILLIS_SHIFT)) - MAX_CLOCK_STEP_MILLIS;

    private final RandomGenerator random;
    private Measure measure = Measure.NONE;
    private int logFactor;
    private long decayMillis;
    private long nowMillis;

    /** What the eviction policy goes by. The time of last use is kept in any case. */
    public enum Measure {
        NONE,
        RECENCY,
        FREQUENCY
    }

    Usage(RandomGenerator random) {
        this.random = random;
    }

    /**
     * @param logFactor how much less likely each rise of a frequency is than the one before
     * @param decay the time in which a frequency falls by one, or zero for never
     */
    public void configure(Measure measure, int logFactor, Duration decay) {
        this.measure = measure;
        this.logFactor = logFactor;
        decayMillis = decay.toMillis();
    }

    public Measure measure() {
        return measure;
    }

    public long idleMillis(long record) {
        int word = Records.usage(record);
        int time = (word & HAS_FREQUENCY) == 0 ? word : word & FREQUENCY_FORM_TIME;
        long idle = Integer.toUnsignedLong(time(nowMillis) - time) << MILLIS_SHIFT;
        return idle > MAX_IDLE_MILLIS ? 0 : idle;
    }

    /** Does nothing while frequencies are measured. */
    public void setIdleMillis(long record, long idleMillis) {
        if (measure != Measure.FREQUENCY) {
            Records.setUsage(record, withIdleMillis(idleMillis));
        }
    }

    /** About the logarithm of the number of uses, less the decay. */
    public int frequency(long record) {
        int word = Records.usage(record);
        int stored = (word & HAS_FREQUENCY) == 0 ? INITIAL_FREQUENCY : word >>> 1 & MAX_FREQUENCY;
        if (decayMillis == 0) {
            return stored;
        }
        // Boundaries are counted, since a key that is used a little more often than it decays must decay too.
        long decays = period(nowMillis) - period(nowMillis - idleMillis(record));
        return (int) Math.max(0, stored - decays);
    }

    /** Does nothing unless frequencies are measured. */
    public void setFrequency(long record, int frequency) {
        if (measure == Measure.FREQUENCY) {
            Records.setUsage(record, withFrequency(frequency));
        }
    }

    /** The usage of a key from a snapshot, where either argument may be {@link #NOT_STATED}. */
    public int restored(long idleMillis, int frequency) {
        if (measure != Measure.FREQUENCY) {
            return idleMillis == NOT_STATED ? time(nowMillis) : withIdleMillis(idleMillis);
        }
        return frequency == NOT_STATED ? time(nowMillis) : withFrequency(frequency);
    }

    void setTime(long nowMillis) {
        this.nowMillis = nowMillis;
    }

    void begin(long record) {
        Records.setUsage(record, time(nowMillis));
    }

    void touch(long record) {
        if (measure == Measure.FREQUENCY) {
            int frequency = frequency(record);
            long odds = (long) Math.max(0, frequency - INITIAL_FREQUENCY) * logFactor + 1;
            setFrequency(record, random.nextDouble() * odds < 1 ? frequency + 1 : frequency);
        } else {
            Records.setUsage(record, time(nowMillis));
        }
    }

    private int withIdleMillis(long idleMillis) {
        return time(nowMillis - Math.clamp(idleMillis, 0, MAX_IDLE_MILLIS / 2));
    }

    private int withFrequency(int frequency) {
        return (time(nowMillis) & FREQUENCY_FORM_TIME) | Math.clamp(frequency, 0, MAX_FREQUENCY) << 1 | HAS_FREQUENCY;
    }

    private long period(long millis) {
        return (millis & (long) FREQUENCY_FORM_TIME << MILLIS_SHIFT) / decayMillis;
    }

    private static int time(long millis) {
        return (int) (millis >> MILLIS_SHIFT) & ~HAS_FREQUENCY;
    }
}
