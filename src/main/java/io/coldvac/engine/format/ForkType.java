package io.coldvac.engine.format;

import java.util.Arrays;
import java.util.Optional;

/** The forks that coldvac touches. The init fork is not one of them. */
public enum ForkType {
    MAIN(0, ""),
    FREE_SPACE_MAP(1, "_fsm"),
    VISIBILITY_MAP(2, "_vm");

    private final int number;
    private final String suffix;

    ForkType(int number, String suffix) {
        this.number = number;
        this.suffix = suffix;
    }

    public static Optional<ForkType> ofNumber(int number) {
        return Arrays.stream(values()).filter(type -> type.number == number).findFirst();
    }

    /** PostgreSQL's ForkNumber. */
    public int number() {
        return number;
    }

    public String suffix() {
        return suffix;
    }
}
