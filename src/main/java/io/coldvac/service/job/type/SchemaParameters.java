package io.coldvac.service.job.type;

import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.vacuum.request.SchemaChooser;
import java.util.List;
import java.util.Map;

/** A vacuum job's choice of schemas, as it is kept among the job's parameters. */
public final class SchemaParameters {
    private static final String INCLUDED = "schemas";
    private static final String EXCLUDED = "excludeSchemas";

    private SchemaParameters() {}

    /** Refuses a malformed name. */
    public static Map<String, Object> write(SchemaChooser schemas) {
        schemas.included().forEach(SqlName::parse);
        schemas.excluded().forEach(SqlName::parse);
        return schemas.isSet() ? Map.of(INCLUDED, schemas.included(), EXCLUDED, schemas.excluded()) : Map.of();
    }

    public static SchemaChooser read(Map<String, Object> parameters) {
        return new SchemaChooser(names(parameters, INCLUDED), names(parameters, EXCLUDED));
    }

    private static List<String> names(Map<String, Object> parameters, String key) {
        return parameters.get(key) instanceof List<?> names
                ? names.stream().map(String::valueOf).toList()
                : List.of();
    }
}
