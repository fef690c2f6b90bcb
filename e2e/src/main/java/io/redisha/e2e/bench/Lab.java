package io.redisha.e2e.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The servers and files of an experiment. Closing it removes them all, after which it can be used again. */
final class Lab implements AutoCloseable {
    private final Machine machine;
    private final List<Server> servers = new ArrayList<>();
    private final List<Path> folders = new ArrayList<>();
    private boolean pinned;

    Lab(Machine machine) {
        this.machine = machine;
    }

    Launch launch(Program program) {
        return new Launch(this, program);
    }

    /** The server gets the first core, and this process keeps to the last until the lab closes. */
    Launch launchPinned(Program program) throws IOException {
        if (!pinned) {
            machine.pinLoad();
            pinned = true;
        }
        return launch(program).through("taskset", "-c", machine.serverCore());
    }

    Path newFolder() throws IOException {
        folders.add(Files.createTempDirectory(machine.folder(), "server"));
        return folders.getLast();
    }

    Server adopt(Server server) {
        servers.add(server);
        return server;
    }

    @Override
    public void close() {
        servers.forEach(Server::kill);
        servers.clear();
        folders.forEach(Machine::delete);
        folders.clear();
        if (pinned) {
            pinned = false;
            machine.unpinLoad();
        }
    }
}
