package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.List;

/** What the machine asks of the world. Results come back as later inputs, never inside the call. */
interface Effects {
    /** Leads to {@link Machine#onOpen} or {@link Machine#onClosed}. */
    void connect(long connection, Address address);

    /** Leads to {@link Machine#onAnswer}, in the order of the commands. */
    void send(long connection, List<String> command);

    void close(long connection);

    /** Logs an event and tells the clients that subscribe to it. */
    void publish(Event event, String text);

    /** Logs the reason for something that has no event. */
    void warn(String text);

    void runScript(List<String> command);

    /** Ends the process, as SENTINEL SIMULATE-FAILURE has asked. */
    void crash();

    /** Stores the machine's state, at this revision or a later one. Leads to {@link Machine#onStored}. */
    void store(long revision);
}
