package io.coldvac.engine.format;

/** A page breaks its format. Whoever knows the file and the block catches this and names them. */
public final class CorruptPageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** {@code what} is a clause without a full stop. */
    public CorruptPageException(String what) {
        super(what);
    }
}
