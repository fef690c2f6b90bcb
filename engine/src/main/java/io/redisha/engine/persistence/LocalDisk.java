package io.redisha.engine.persistence;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public record LocalDisk(Path folder) implements Disk {
    @Override
    public File create(String name) throws IOException {
        return new LocalFile(FileChannel.open(folder.resolve(name), CREATE, TRUNCATE_EXISTING, READ, WRITE));
    }

    @Override
    public File open(String name) throws IOException {
        return new LocalFile(FileChannel.open(folder.resolve(name), READ));
    }

    @Override
    public File edit(String name) throws IOException {
        return new LocalFile(FileChannel.open(folder.resolve(name), READ, WRITE));
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void syncFolder() throws IOException {
        try (FileChannel channel = FileChannel.open(folder, READ)) {
            channel.force(true);
        }
    }

    @Override
    public @Nullable Closeable tryLock(String name) throws IOException {
        FileChannel channel = FileChannel.open(folder.resolve(name), CREATE, WRITE);
        boolean locked = false;
        try {
            locked = channel.tryLock() != null;
            return locked ? channel : null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        } finally {
            if (!locked) {
                channel.close();
            }
        }
    }

    @Override
    public String describe(String name) {
        return folder.resolve(name).toString();
    }

    private static final class LocalFile implements File {
        private final FileChannel channel;
        private CompletableFuture<@Nullable IOException> writingBack = CompletableFuture.completedFuture(null);

        LocalFile(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public void append(byte[] bytes, int offset, int length) throws IOException {
            append(ByteBuffer.wrap(bytes, offset, length));
        }

        @Override
        public void append(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
            while (buffer.hasRemaining()) {
                channel.write(buffer, position + buffer.position() - offset);
            }
        }

        @Override
        public int read(long position, byte[] target) throws IOException {
            ByteBuffer buffer = ByteBuffer.wrap(target);
            int count = 0;
            while (count >= 0 && buffer.hasRemaining()) {
                count = channel.read(buffer, position + buffer.position());
            }
            return buffer.position() == 0 ? -1 : buffer.position();
        }

        @Override
        public void sync() throws IOException {
            awaitWriteBack();
            channel.force(false);
        }

        @Override
        public void writeBack() throws IOException {
            awaitWriteBack();
            writingBack = CompletableFuture.supplyAsync(
                    this::trySync, Thread.ofPlatform().name("write-back").daemon()::start);
        }

        private @Nullable IOException trySync() {
            try {
                channel.force(false);
                return null;
            } catch (IOException e) {
                return e;
            }
        }

        /** The system reports a failed sync only once, so it must be passed on. */
        private void awaitWriteBack() throws IOException {
            IOException failure = writingBack.join();
            if (failure != null) {
                throw failure;
            }
        }

        @Override
        public void truncate(long length) throws IOException {
            channel.truncate(length);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
