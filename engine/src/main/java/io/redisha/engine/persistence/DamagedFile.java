package io.redisha.engine.persistence;

import java.io.IOException;

/** What a file holds is wrong, so that reading it again would not help. The message names the file. */
public final class DamagedFile extends IOException {
    public DamagedFile(String message) {
        super(message);
    }
}
