package io.redisha.engine.command;

/** What happened to a key, as keyspace notifications name it. */
public record KeyEvent(Kind kind, String name) {
    public static final KeyEvent DEL = new KeyEvent(Kind.GENERIC, "del");
    public static final KeyEvent EXPIRED = new KeyEvent(Kind.EXPIRED, "expired");
    public static final KeyEvent EVICTED = new KeyEvent(Kind.EVICTED, "evicted");
    public static final KeyEvent NEW = new KeyEvent(Kind.NEW, "new");

    /** The classes that {@code notify-keyspace-events} chooses from. */
    public enum Kind {
        GENERIC('g'),
        STRING('$'),
        LIST('l'),
        SET('s'),
        HASH('h'),
        SORTED_SET('z'),
        EXPIRED('x'),
        EVICTED('e'),
        STREAM('t'),
        MISS('m'),
        NEW('n');

        private final char letter;

        Kind(char letter) {
            this.letter = letter;
        }

        public char letter() {
            return letter;
        }
    }
}
