package io.coldvac.engine.verify;

/** A heap page breaks a rule. Its check ends there: what follows from one fault would only bury it. */
final class Violation extends Exception {
    private static final long serialVersionUID = 1L;

    final Finding.Type type;

    /** The offset number, or 0 if it is the page as a whole. */
    final int item;

    /** {@code what} is a clause about the item, or about the page. */
    Violation(Finding.Type type, int item, String what) {
        super(item == 0 ? what : "item " + item + " " + what, null, false, false);
        this.type = type;
        this.item = item;
    }
}
