package io.redisha.e2e.client;

import java.util.List;

/** What the client pod does on request. Arguments and results travel as JSON, so they are plain values. */
public interface Client {
    /** Sends one command on a new connection, with the group's password. An error reply is thrown. */
    String call(String host, int port, String... command);

    String callWithoutPassword(String host, int port, String... command);

    /** Puts about this many bytes through the master's replication stream, by overwriting a few keys. */
    void churn(long bytes);

    /** Starts one writer for each {@link Route}. */
    void startWriters();

    /** How many writes of a running writer were acknowledged so far. */
    int acknowledged(Route route);

    /** Stops the writers, and checks their acknowledged writes against what the master holds. */
    List<WriteReport> stopWriters();
}
