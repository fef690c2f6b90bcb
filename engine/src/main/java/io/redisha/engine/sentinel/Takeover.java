package io.redisha.engine.sentinel;

/**
 * Has the chosen node stand for election among the data nodes. It wins only once it has every acknowledged write, so
 * nothing that a sentinel gets wrong can lose one.
 */
final class Takeover implements Promotion {
    private final Node chosen;
    private final long connection;
    private Progress progress = Progress.PENDING;
    private long term;

    /** @param deposedTerm the node gives way to a master or a candidate of any later term */
    Takeover(Node chosen, long epoch, long deposedTerm) {
        this.chosen = chosen;
        connection = chosen.connection.id();
        chosen.connection.send(this::onAnswer, "QUORUM", "TAKEOVER", Long.toString(epoch), Long.toString(deposedTerm));
    }

    private void onAnswer(Answer answer) {
        if (answer.isError() || !answer.text().matches("\\d{1,18}")) {
            chosen.complain("cannot take over: " + answer.text());
            progress = Progress.FAILED;
        } else {
            term = Long.parseLong(answer.text());
            progress = Progress.DONE;
        }
    }

    /** An election that outlasts the connection goes on, and its winner is adopted. */
    @Override
    public Progress advance() {
        return progress == Progress.PENDING && chosen.connection.id() != connection ? Progress.FAILED : progress;
    }

    @Override
    public long term() {
        return term;
    }
}
