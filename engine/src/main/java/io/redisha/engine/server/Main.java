package io.redisha.engine.server;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.Configuration;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;

/** {@code redisha-server [redis.conf] [--name value ...] [--sentinel]} */
public final class Main {
    private static final String USAGE = """
            Usage: redisha-server [redis.conf] [--name value ...]
                   redisha-server [sentinel.conf] --sentinel [--name value ...]
                   redisha-server --version | --help

            Each option is a line of the configuration file, as in: --port 6380 --replicaof 127.0.0.1 6379""";

    private Main() {}

    public static void main(String[] args) {
        switch (args.length == 0 ? "" : args[0]) {
            case "-h", "--help" -> System.out.println(USAGE);
            case "-v", "--version" ->
                System.out.println("RedisHA server v=" + Server.VERSION + " redis=" + Server.REDIS_VERSION);
            // Halting skips the shutdown hook, which would ask for another shutdown.
            default -> Runtime.getRuntime().halt(run(List.of(args)));
        }
    }

    private static int run(List<String> arguments) {
        try {
            RunningServer server = start(arguments);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.terminate();
                Runtime.getRuntime().halt(server.awaitExit());
            }));
            return server.awaitExit();
        } catch (ConfigException | IOException | InvalidPathException e) {
            System.err.println("Cannot start: " + e.getMessage());
            return 1;
        }
    }

    /** The {@link Rehearsal} starts its servers here too, so that the cache holds all that a real start needs. */
    static RunningServer start(List<String> arguments) throws IOException {
        Configuration configuration = Configuration.parse(arguments);
        Logging.configure(configuration.settings());
        return RunningServer.start(configuration);
    }
}
