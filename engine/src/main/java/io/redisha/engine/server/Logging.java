package io.redisha.engine.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.Settings;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.event.Level;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

/** SLF4J's simple logger, with a level that follows {@code loglevel} while the process runs. */
public final class Logging extends SimpleServiceProvider {
    private static volatile int threshold;

    private final ILoggerFactory factory = new SimpleLoggerFactory() {
        @Override
        protected Logger createLogger(String name) {
            return new LiveLogger(name);
        }
    };

    /** Must come before the first logger is made. */
    static void configure(Settings settings) {
        System.setProperty("slf4j.provider", Logging.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        // Only libraries get a level of their own from the properties file.
        System.setProperty(SimpleLogger.DEFAULT_LOG_LEVEL_KEY, "debug");
        follow(settings);
        settings.onChange(() -> follow(settings));
        if (!settings.logFile.get().isEmpty()) {
            Path file = Path.of(settings.directory.get()).resolve(settings.logFile.get());
            try {
                System.setOut(new PrintStream(
                        Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                        true,
                        UTF_8));
            } catch (IOException e) {
                throw new ConfigException("cannot open the log file: " + e);
            }
        }
    }

    private static void follow(Settings settings) {
        threshold = switch (settings.logLevel.get()) {
            case "debug", "verbose" -> Level.DEBUG.toInt();
            case "warning" -> Level.WARN.toInt();
            case "nothing" -> Integer.MAX_VALUE;
            default -> Level.INFO.toInt();
        };
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return factory;
    }

    private static final class LiveLogger extends SimpleLogger {
        private static final long serialVersionUID = 1;

        LiveLogger(String name) {
            super(name);
        }

        @Override
        protected boolean isLevelEnabled(int level) {
            return level >= threshold && super.isLevelEnabled(level);
        }
    }
}
