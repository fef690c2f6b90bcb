package io.redisha.engine.config;

/** A value of {@code notify-keyspace-events}: letters for the classes of events and for the two kinds of channel. */
public final class EventClasses {
    public static final char KEYSPACE = 'K';
    public static final char KEYEVENT = 'E';

    static final Format<EventClasses> FORMAT = Format.oneWord(EventClasses::new, EventClasses::toString);

    private static final String IN_ALL = "g$lshzxetd";
    private static final String OTHERS = "nKEm";

    private final boolean[] chosen = new boolean[128];

    EventClasses(String letters) {
        for (char letter : letters.replace("A", IN_ALL).toCharArray()) {
            if (IN_ALL.indexOf(letter) < 0 && OTHERS.indexOf(letter) < 0) {
                throw new IllegalArgumentException("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
            }
            chosen[letter] = true;
        }
    }

    public boolean has(char letter) {
        return chosen[letter];
    }

    @Override
    public String toString() {
        StringBuilder letters = new StringBuilder();
        (IN_ALL + OTHERS).chars().filter(letter -> chosen[letter]).forEach(letters::appendCodePoint);
        return letters.toString().replace(IN_ALL, "A");
    }
}
