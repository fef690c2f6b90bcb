package io.redisha.engine.persistence.rdb;

/** Reads just enough of what modules have written to say whose it is. */
final class Modules {
    private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    private static final int LETTER_BITS = 6;
    private static final int LETTERS_IN_NAME = 9;

    // What stands before each thing that a module saves.
    private static final int END = 0;
    private static final int SIGNED = 1;
    private static final int UNSIGNED = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int STRING = 5;

    private Modules() {}

    /** The name that {@code TYPE} gives on the server that has the module. */
    static String readTypeName(RdbInput input) {
        long id = input.readNumber();
        StringBuilder name = new StringBuilder();
        for (int i = 1; i <= LETTERS_IN_NAME; i++) {
            name.append(LETTERS.charAt((int) (id >>> (Long.SIZE - i * LETTER_BITS)) & (LETTERS.length() - 1)));
        }
        return name.toString();
    }

    /** Passes over what modules have attached to the key that follows. */
    static void skipKeyMetadata(RdbInput input, StringRoom room) {
        for (long classes = input.readLength(); classes > 0; classes--) {
            input.skip(Integer.BYTES);
            for (long kind = input.readLength(); kind != END; kind = input.readLength()) {
                switch ((int) Math.min(kind, STRING + 1)) {
                    case SIGNED, UNSIGNED -> input.readNumber();
                    case FLOAT -> input.skip(Float.BYTES);
                    case DOUBLE -> input.skip(Double.BYTES);
                    case STRING -> input.readString(room);
                    default -> throw new Refusal("a module's key metadata is damaged");
                }
            }
        }
    }
}
