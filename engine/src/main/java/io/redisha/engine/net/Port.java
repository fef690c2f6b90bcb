package io.redisha.engine.net;

/** Something that accepts connections. Closing it leaves open those that it has accepted. */
public interface Port {
    void close();
}
