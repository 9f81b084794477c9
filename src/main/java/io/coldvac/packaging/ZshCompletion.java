package io.coldvac.packaging;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The function {@code _coldvac}. picocli's script must be sourced, so zsh could not load it from its fpath. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String render(CommandSpec root) {
        return """
                #compdef coldvac
                if (( CURRENT == 2 )); then
                  compadd serve %s
                  return
                fi
                shift words
                (( CURRENT-- ))
                case $words[1] in
                %sesac
                """.formatted(
                        String.join(" ", root.subcommands().keySet()),
                        root.subcommands().values().stream()
                                .map(CommandLine::getCommandSpec)
                                .map(ZshCompletion::branch)
                                .collect(Collectors.joining()));
    }

    private static String branch(CommandSpec command) {
        Stream<String> flags = command.options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Stream.of(option.names()).map(name -> flag(name, option)));
        Stream<String> parameters = command.positionalParameters().stream()
                .map(parameter -> (parameter.isMultiValue() ? "*" : "") + value(parameter));
        return Stream.concat(flags, parameters)
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" \\\n    ", "  " + command.name() + ") _arguments \\\n    ", " ;;\n"));
    }

    private static String flag(String name, OptionSpec option) {
        String help = "[" + String.join(" ", option.description()).replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]";
        return option.typeInfo().isBoolean()
                ? name + help
                : (option.isMultiValue() ? "*" : "")
                        + name
                        + (name.startsWith("--") ? "=" : "+")
                        + help
                        + value(option);
    }

    private static String value(ArgSpec argument) {
        boolean path = Arrays.asList(argument.auxiliaryTypes()).contains(Path.class);
        return ":" + argument.paramLabel().replace(":", "\\:") + ":" + (path ? "_files" : " ");
    }
}
