package io.coldvac.cli.process;

/**
 * The JVM takes the encoding of arguments and file names from the locale, once, and no flag changes it. Under cron and
 * in bare containers that is ASCII, in which a path with an accent cannot be named at all.
 */
public final class Utf8Locale {
    private static final String ASCII = "ANSI_X3.4-1968";
    private static final String LOCALE = "C.UTF-8";

    private Utf8Locale() {}

    /**
     * In an ASCII locale, starts this program over in a UTF-8 one. If that fails, paths in ASCII still work, and any
     * other is refused with the advice to set the locale.
     */
    public static void ensure() {
        // A system that lacks the locale must not start over for ever.
        if (ASCII.equals(System.getProperty("sun.jnu.encoding")) && !LOCALE.equals(System.getenv("LC_ALL"))) {
            Restart.withVariable("LC_ALL", LOCALE);
        }
    }
}
