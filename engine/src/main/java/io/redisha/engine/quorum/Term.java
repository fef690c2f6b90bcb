package io.redisha.engine.quorum;

/** Names one attempt to become master. The candidate's ID keeps apart two attempts that chose the same number. */
public record Term(long number, long candidate) implements Comparable<Term> {
    public static final Term NONE = new Term(0, 0);

    /** @throws IllegalArgumentException here and in the other parsers of this package, if the text is malformed */
    public static Term parse(String text) {
        String[] parts = Fields.split(text, "\\.", 2, 2);
        return new Term(Fields.count(parts[0]), Fields.id(parts[1]));
    }

    @Override
    public int compareTo(Term other) {
        return number != other.number ? Long.compare(number, other.number) : Long.compare(candidate, other.candidate);
    }

    boolean isBefore(Term other) {
        return compareTo(other) < 0;
    }

    public boolean isSame(Term other) {
        return compareTo(other) == 0;
    }

    @Override
    public String toString() {
        return number + "." + Fields.id(candidate);
    }
}
