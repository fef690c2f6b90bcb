package io.redisha.e2e.cluster;

interface PowerSwitch {
    /** Ends the node's processes with no word to their peers. Its disk stays, and so does the page cache. */
    Fault powerOff(String node);
}
