package io.redisha.engine.sentinel;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs notification and client-reconfig scripts away from the loop, with Redis' limits and retries. */
final class ScriptRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptRunner.class);

    private static final int MAX_JOBS = 256;
    private static final int MAX_RUNNING = 16;
    private static final int MAX_ATTEMPTS = 10;
    private static final int ASKS_FOR_RETRY = 1;

    /** Java reports death by a signal as this plus the signal's number. */
    private static final int SIGNALLED = 128;

    private final Duration timeLimit;
    private final Duration firstRetryDelay;
    private final Semaphore jobs = new Semaphore(MAX_JOBS);
    private final Semaphore running = new Semaphore(MAX_RUNNING, true);

    ScriptRunner(Duration timeLimit, Duration firstRetryDelay) {
        this.timeLimit = timeLimit;
        this.firstRetryDelay = firstRetryDelay;
    }

    /** No shell is involved, so the arguments reach the script as they are. */
    void submit(List<String> command) {
        if (!jobs.tryAcquire()) {
            LOG.warn("{} is not run, as {} scripts are pending", command.getFirst(), MAX_JOBS);
            return;
        }
        Thread.ofVirtual().name("sentinel-script").start(() -> {
            try {
                runWithRetries(command);
            } catch (IOException e) {
                LOG.warn("{} cannot be run: {}", command.getFirst(), e.toString());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                jobs.release();
            }
        });
    }

    int pending() {
        return MAX_JOBS - jobs.availablePermits();
    }

    int running() {
        return MAX_RUNNING - running.availablePermits();
    }

    private void runWithRetries(List<String> command) throws IOException, InterruptedException {
        int status = runOnce(command);
        for (int retry = 0; retry < MAX_ATTEMPTS - 1 && (status == ASKS_FOR_RETRY || status > SIGNALLED); retry++) {
            Thread.sleep(firstRetryDelay.multipliedBy(1L << retry));
            status = runOnce(command);
        }
        if (status != 0) {
            LOG.warn("{} failed with status {}", command.getFirst(), status);
        }
    }

    private int runOnce(List<String> command) throws IOException, InterruptedException {
        running.acquire();
        try {
            Process process = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            process.getOutputStream().close();
            if (!process.waitFor(timeLimit)) {
                LOG.warn("{} is killed after {} ms", command.getFirst(), timeLimit.toMillis());
                process.destroyForcibly();
            }
            return process.waitFor();
        } finally {
            running.release();
        }
    }
}
