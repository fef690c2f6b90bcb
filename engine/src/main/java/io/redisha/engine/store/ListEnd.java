package io.redisha.engine.store;

public enum ListEnd {
    LEFT,
    RIGHT
}
