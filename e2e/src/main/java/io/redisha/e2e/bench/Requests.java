package io.redisha.e2e.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Fills templates in and encodes them for one connection. Every server is sent the same sequence. */
final class Requests {
    private static final int LONGEST_NUMBER = 19;

    private final int connection;
    private final Map<String, byte[]> variables;
    private final SplittableRandom random;
    private final Buffer batch = new Buffer();
    private final Buffer word = new Buffer();
    private long steps;

    Requests(int connection, Map<String, byte[]> variables) {
        this.connection = connection;
        this.variables = variables;
        random = new SplittableRandom(connection);
    }

    /** Sends a step several times in one write, and returns the number of commands. */
    int send(List<Template> step, int times, OutputStream out) throws IOException {
        batch.size = 0;
        for (int i = 0; i < times; i++, steps++) {
            for (int command = 0; command < step.size(); command++) {
                encode(step.get(command).words());
            }
        }
        out.write(batch.bytes, 0, batch.size);
        return times * step.size();
    }

    private void encode(List<List<Template.Part>> words) {
        batch.add('*').add((long) words.size()).endLine();
        for (int i = 0; i < words.size(); i++) {
            List<Template.Part> parts = words.get(i);
            word.size = 0;
            for (int part = 0; part < parts.size(); part++) {
                fill(parts.get(part));
            }
            batch.add('$').add((long) word.size).endLine();
            batch.add(word.bytes, word.size).endLine();
        }
    }

    private void fill(Template.Part part) {
        if (part instanceof Template.Fixed(byte[] bytes)) {
            word.add(bytes, bytes.length);
        } else if (part instanceof Template.RandomBelow(long bound)) {
            word.add(random.nextLong(bound));
        } else if (part instanceof Template.Variable(String name)) {
            byte[] value = variables.get(name);
            if (value == null) {
                throw new BenchFailure("no `let` has set {$" + name + "}");
            }
            word.add(value, value.length);
        } else {
            word.add(part == Template.Count.STEP ? steps : connection);
        }
    }

    private static final class Buffer {
        byte[] bytes = new byte[1024];
        int size;

        Buffer add(byte[] more, int count) {
            reserve(count);
            System.arraycopy(more, 0, bytes, size, count);
            size += count;
            return this;
        }

        Buffer add(char ascii) {
            reserve(1);
            bytes[size++] = (byte) ascii;
            return this;
        }

        Buffer add(long number) {
            reserve(LONGEST_NUMBER);
            for (long rest = number; rest >= 10; rest /= 10) {
                size++;
            }
            int at = size++;
            long rest = number;
            do {
                bytes[at--] = (byte) ('0' + rest % 10);
                rest /= 10;
            } while (rest > 0);
            return this;
        }

        void endLine() {
            add('\r').add('\n');
        }

        private void reserve(int count) {
            if (size + count > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (size + count));
            }
        }
    }
}
