package io.coldvac;

/** The jar's entry point. It is compiled for Java 17, so that an older Java gets advice and not a stack trace. */
public final class JavaCheck {
    private static final int NEEDED = 25;

    private JavaCheck() {}

    public static void main(String[] args) {
        int found = Runtime.version().feature();
        if (found < NEEDED) {
            System.err.println("coldvac: Java " + NEEDED + " or later is needed, and this is Java " + found
                    + ". Run the jar with a newer java.");
            System.exit(1);
        }
        Main.main(args);
    }
}
