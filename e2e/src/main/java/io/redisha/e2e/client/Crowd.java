package io.redisha.e2e.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;

/** A Jedis pool of many connections to one address, which tests none of them while they are idle. */
final class Crowd implements AutoCloseable {
    private final ConnectionPool pool;
    private final int size;

    Crowd(HostAndPort address, JedisClientConfig client, int size) {
        var config = new ConnectionPoolConfig();
        config.setMaxTotal(size);
        config.setMaxIdle(size);
        config.setTimeBetweenEvictionRuns(Duration.ofMillis(-1));
        this.pool = new ConnectionPool(address, client, config);
        this.size = size;
    }

    /** Returns each connection's reply, or what it threw. The pool replaces one that broke. */
    List<String> setOnEach(String key) {
        List<Connection> connections = borrowAll();
        List<String> outcomes = new ArrayList<>();
        for (Connection connection : connections) {
            try (connection) {
                connection.sendCommand(Protocol.Command.SET, key, "crowd");
                outcomes.add(connection.getStatusCodeReply());
            } catch (JedisException e) {
                outcomes.add(e.toString());
            }
        }
        return outcomes;
    }

    void getAndNeverRead(String key, int times) {
        for (Connection connection : borrowAll()) {
            try (connection) {
                for (int sent = 0; sent < times; sent++) {
                    connection.sendCommand(Protocol.Command.GET, key);
                }
                connection.getMany(0); // Sends what is buffered.
            }
        }
    }

    private List<Connection> borrowAll() {
        List<Connection> connections = new ArrayList<>();
        while (connections.size() < size) {
            connections.add(pool.getResource());
        }
        return connections;
    }

    @Override
    public void close() {
        pool.close();
    }
}
