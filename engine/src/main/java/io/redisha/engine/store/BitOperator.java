package io.redisha.engine.store;

public enum BitOperator {
    AND,
    OR,
    XOR;

    long apply(long left, long right) {
        return switch (this) {
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }
}
