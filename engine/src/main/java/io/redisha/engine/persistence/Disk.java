package io.redisha.engine.persistence;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of one folder. Nothing is durable until it has been synced. */
public interface Disk {
    /** Starts an empty file in place of any that has the name. */
    File create(String name) throws IOException;

    /** @throws NoSuchFileException if there is none */
    File open(String name) throws IOException;

    /** As {@link #open}, for changing it. */
    File edit(String name) throws IOException;

    List<String> list() throws IOException;

    /** Replaces the target atomically. */
    void rename(String from, String to) throws IOException;

    /** Does nothing if there is no such file. */
    void delete(String name) throws IOException;

    /** Makes creations, renames and deletions durable. */
    void syncFolder() throws IOException;

    /** Takes a lock that lasts until it is closed or the process ends. Returns null if another process has it. */
    @Nullable
    Closeable tryLock(String name) throws IOException;

    /** The file's full name, for messages. */
    String describe(String name);

    interface File extends Closeable {
        void append(byte[] bytes, int offset, int length) throws IOException;

        /** For a file that is not appended to. After a failure, any part may have been written. */
        void write(long position, byte[] bytes, int offset, int length) throws IOException;

        /** Fills the target as far as the file goes. Returns how many bytes it read, or -1 at the end. */
        int read(long position, byte[] target) throws IOException;

        /** The next append goes to the new end. */
        void truncate(long length) throws IOException;

        void sync() throws IOException;

        default void append(ByteBuffer bytes) throws IOException {
            byte[] copy = new byte[bytes.remaining()];
            bytes.get(copy);
            append(copy, 0, copy.length);
        }

        /** Starts what has been appended on its way to the disk, once the last call's share is there. */
        default void writeBack() throws IOException {}
    }
}
