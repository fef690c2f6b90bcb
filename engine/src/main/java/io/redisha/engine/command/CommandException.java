package io.redisha.engine.command;

/** An error reply. It has no stack trace, so the common ones are shared constants. */
public final class CommandException extends RuntimeException {
    public static final CommandException SYNTAX = error("syntax error");
    public static final CommandException NOT_AN_INTEGER = error("value is not an integer or out of range");
    public static final CommandException NOT_A_FLOAT = error("value is not a valid float");
    public static final CommandException NOT_POSITIVE = error("value is out of range, must be positive");
    public static final CommandException LOADING =
            new CommandException("LOADING Redis is loading the dataset in memory");

    static final CommandException NOT_NEGATABLE =
            error("value is out of range, value must between " + -Long.MAX_VALUE + " and " + Long.MAX_VALUE);
    static final CommandException NO_KEYS = error("numkeys should be greater than 0");
    static final CommandException NO_SUCH_KEY = error("no such key");
    static final CommandException NEGATIVE_LIMIT = error("LIMIT can't be negative");
    static final CommandException WRONG_TYPE =
            new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");

    private final String reply;

    /** @param reply starts with its code, such as {@code WRONGTYPE} */
    public CommandException(String reply) {
        super(reply, null, false, false);
        this.reply = reply;
    }

    /** An error with the code {@code ERR}. */
    public static CommandException error(String message) {
        return new CommandException("ERR " + message);
    }

    public static CommandException wrongArity(String command) {
        return error("wrong number of arguments for '" + command + "' command");
    }

    public String reply() {
        return reply;
    }
}
