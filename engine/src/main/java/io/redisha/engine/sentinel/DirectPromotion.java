package io.redisha.engine.sentinel;

/** Tells the replica to stop replicating. Writes that had not reached it are lost. */
final class DirectPromotion implements Promotion {
    private final Node chosen;
    private final long connection;
    private final long sentMark;

    DirectPromotion(Node chosen) {
        this.chosen = chosen;
        connection = chosen.connection.id();
        chosen.connection.send(this::onAnswer, chosen.nameOf("SLAVEOF"), "NO", "ONE");
        sentMark = chosen.context.mark();
        chosen.refreshSince(sentMark);
        // Before the announcement, or it would cut off the clients that have just arrived.
        chosen.settleRole();
    }

    private void onAnswer(Answer answer) {
        if (answer.isError()) {
            chosen.complain("refuses to be promoted: " + answer.text());
        }
    }

    @Override
    public Progress advance() {
        // A new connection may lead to a new process, with other data than was chosen.
        if (chosen.connection.id() != connection) {
            return Progress.FAILED;
        }
        if (!chosen.hasReportedSince(sentMark)) {
            return Progress.PENDING;
        }
        return chosen.info().isMaster() ? Progress.DONE : Progress.FAILED;
    }
}
