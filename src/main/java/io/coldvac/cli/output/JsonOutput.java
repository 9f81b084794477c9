package io.coldvac.cli.output;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The document of {@code --json}. Its fields are named as those of a job are. */
final class JsonOutput {
    private JsonOutput() {}

    record Document(
            String state,
            int exitCode,
            @Nullable Problem error,
            List<String> warnings,
            @Nullable Object result) {}

    static String render(Outcome outcome) {
        ExitCode exit = outcome.exitCode();
        String state = exit == ExitCode.OK ? "succeeded" : exit == ExitCode.STOPPED ? "cancelled" : "failed";
        Problem error = outcome.failures().stream().findFirst().map(Problem::of).orElse(null);
        return JsonMapper.builder()
                .addModule(new SimpleModule().addSerializer(ColdvacException.class, new AsProblem()))
                .build()
                .writeValueAsString(new Document(state, exit.number(), error, outcome.warnings(), outcome.result()));
    }

    private static final class AsProblem extends ValueSerializer<ColdvacException> {
        @Override
        public void serialize(ColdvacException failure, JsonGenerator json, SerializationContext context) {
            context.writeValue(json, Problem.of(failure));
        }
    }
}
