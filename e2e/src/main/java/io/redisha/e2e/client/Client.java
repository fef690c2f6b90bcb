package io.redisha.e2e.client;

import java.util.List;

/** What the client pod does on request. Arguments and results travel as JSON, so they are plain values. */
public interface Client {
    /** Sends one command on a new connection, as the operator's user. An error reply is thrown. */
    String call(String host, int port, String... command);

    String callAs(String user, String password, String host, int port, String... command);

    String callWithoutPassword(String host, int port, String... command);

    /** The password of the writers that start from now on. */
    void usePassword(String password);

    /** From now on new calls and writers speak TLS and trust this PEM, or clear text if it is empty. */
    void trust(String authorities);

    /** Puts about this many bytes through the master's replication stream, by overwriting a few keys. */
    void churn(long bytes);

    /** Sets new keys to values of up to this size, in pipelines, until about so many bytes are written. */
    void fill(long bytes, int longestValue);

    /** Starts one writer for each {@link Route}. */
    void startWriters();

    /** Starts a writer to a server with no password, in the place of {@link Route#MASTER_SERVICE}. */
    void startWriterAt(String host, int port);

    /** Has each writer's list read, again and again, through the other route. */
    void startReaders();

    /** How many writes of a running writer were acknowledged so far. */
    int acknowledged(Route route);

    /** Stops the writers and readers. Another client pod can check what they did. */
    List<History> haltWriters();

    /** Holds histories against what the master has now. */
    List<WriteReport> check(List<History> histories);

    /** Stops the writers and readers, and checks their histories. */
    List<WriteReport> stopWriters();

    /** Replaces the pool of connections that the next two methods use. */
    void usePool(String host, int connections);

    /** Returns the reply, or the exception, of one SET on each connection of the pool. */
    List<String> setOnEachOfPool(String key);

    void getOnEachOfPoolAndNeverRead(String key, int times);
}
