package io.coldvac.packaging;

import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** coldvac(1) in roff. picocli's own generator writes AsciiDoc, which would take Ruby to convert. */
final class ManPage {
    private static final String CLOSING = """
            .SH ENVIRONMENT
            .TP
            .B PGDATA
            The data directory, if the command names none.
            .TP
            .B JAVA_OPTS
            More flags for the JVM, such as \\-Xmx1g.
            .SH SEE ALSO
            .BR vacuumdb (1),
            and the manual in /usr/share/doc/coldvac.
            """;

    private final StringBuilder page = new StringBuilder();

    private ManPage() {}

    static String render(CommandSpec root) {
        ManPage man = new ManPage();
        man.macro(".TH COLDVAC 1 \"\" \"" + root.version()[0] + "\"");
        man.macro(".nh\n.ad l\n.SH NAME\ncoldvac \\-").text(root.usageMessage().description());
        man.macro(".SH SYNOPSIS\n.B coldvac").text("COMMAND [FLAG...]");
        man.macro(".SH DESCRIPTION").text(root.usageMessage().footer());
        man.macro(".SH COMMANDS");
        root.subcommands().values().forEach(command -> man.command(command.getCommandSpec()));
        man.macro(".SH EXIT STATUS");
        root.usageMessage()
                .exitCodeList()
                .forEach((code, meaning) -> man.macro(".TP").text(code).text(meaning));
        return man.page + CLOSING;
    }

    private void command(CommandSpec command) {
        macro(".SS " + command.qualifiedName()).text(command.usageMessage().description());
        command.positionalParameters().forEach(parameter -> item(parameter.paramLabel(), parameter));
        for (OptionSpec option : command.options()) {
            item(
                    String.join(", ", option.names())
                            + (option.arity().max() > 0 && !option.typeInfo().isBoolean()
                                    ? " " + option.paramLabel()
                                    : ""),
                    option);
        }
    }

    private void item(String label, ArgSpec argument) {
        if (!argument.hidden()) {
            macro(".TP\n.B").text(label).text(argument.description());
        }
    }

    private ManPage macro(String line) {
        page.append(line).append('\n');
        return this;
    }

    /** The leading zero-width character keeps a line that starts with a dot or a quote from being a macro. */
    private ManPage text(String... lines) {
        String joined = String.join(" ", lines).strip();
        return macro("\\&" + joined.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq"));
    }
}
