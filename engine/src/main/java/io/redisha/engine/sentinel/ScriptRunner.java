package io.redisha.engine.sentinel;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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

    /**
     * @param pid 0 while it waits
     * @param startNanos when it started, or else when it is due
     */
    record Status(List<String> command, long pid, long startNanos, int attempts) {
        boolean isRunning() {
            return pid != 0;
        }

        /** How long it has run, or else how long it has yet to wait. */
        long millis() {
            long sinceStart = Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
            return Math.max(0, isRunning() ? sinceStart : -sinceStart);
        }
    }

    private final Path directory;
    private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();
    private final Semaphore slots = new Semaphore(MAX_RUNNING, true);

    /** @param directory where scripts run, and what a relative path starts from */
    ScriptRunner(Path directory) {
        this.directory = directory;
    }

    /** No shell is involved, so the arguments reach the script as they are. */
    void submit(List<String> command, Duration timeLimit, Duration firstRetryDelay) {
        // The newest event is the one that says where the master is now.
        if (jobs.size() >= MAX_JOBS) {
            jobs.stream().filter(job -> !job.status.isRunning()).findFirst().ifPresent(Job::drop);
        }
        Job job = new Job(command, timeLimit, firstRetryDelay);
        jobs.add(job);
        job.thread.start();
    }

    /** The scripts that run or wait, oldest first. */
    List<Status> pending() {
        return jobs.stream().map(job -> job.status).toList();
    }

    private final class Job {
        private final List<String> command;
        private final Duration timeLimit;
        private final Duration firstRetryDelay;
        private final Thread thread = Thread.ofVirtual().name("sentinel-script").unstarted(this::run);
        private volatile Status status;

        Job(List<String> command, Duration timeLimit, Duration firstRetryDelay) {
            this.command = command;
            this.timeLimit = timeLimit;
            this.firstRetryDelay = firstRetryDelay;
            status = new Status(command, 0, System.nanoTime(), 0);
        }

        void drop() {
            LOG.warn("{} is dropped, as {} scripts are pending", command.getFirst(), MAX_JOBS);
            jobs.remove(this);
            thread.interrupt();
        }

        private void run() {
            try {
                runWithRetries();
            } catch (IOException e) {
                LOG.warn("{} cannot be run: {}", command.getFirst(), e.toString());
            } catch (InterruptedException dropped) {
                Thread.currentThread().interrupt();
            } finally {
                jobs.remove(this);
            }
        }

        private void runWithRetries() throws IOException, InterruptedException {
            int exit = runOnce();
            while (status.attempts() < MAX_ATTEMPTS && (exit == ASKS_FOR_RETRY || exit > SIGNALLED)) {
                Duration delay = firstRetryDelay.multipliedBy(1L << (status.attempts() - 1));
                status = new Status(command, 0, System.nanoTime() + delay.toNanos(), status.attempts());
                Thread.sleep(delay);
                exit = runOnce();
            }
            if (exit != 0) {
                LOG.warn("{} failed with status {}", command.getFirst(), exit);
            }
        }

        private int runOnce() throws IOException, InterruptedException {
            List<String> resolved = new ArrayList<>(command);
            resolved.set(0, directory.resolve(command.getFirst()).toString());
            slots.acquire();
            try {
                return await(new ProcessBuilder(resolved)
                        .directory(directory.toFile())
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start());
            } finally {
                slots.release();
            }
        }

        private int await(Process process) throws IOException, InterruptedException {
            try {
                status = new Status(command, process.pid(), System.nanoTime(), status.attempts() + 1);
                process.getOutputStream().close();
                if (!process.waitFor(timeLimit)) {
                    LOG.warn("{} is killed after {} ms", command.getFirst(), timeLimit.toMillis());
                }
            } finally {
                process.destroyForcibly();
            }
            return process.waitFor();
        }
    }
}
