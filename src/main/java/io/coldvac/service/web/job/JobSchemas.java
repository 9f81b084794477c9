package io.coldvac.service.web.job;

import static java.util.Objects.requireNonNull;

import io.coldvac.service.job.JobType;
import io.coldvac.service.job.JobTypes;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.converter.ResolvedSchema;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Discriminator;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.stereotype.Component;

/** Describes the types of job and their results in the OpenAPI document, from the types that there are. */
@Component
final class JobSchemas implements OpenApiCustomizer {
    static final String TYPE = "JobType";
    static final String RESULT = "JobResult";
    static final String DISCRIMINATOR = "type";

    private final JobTypes types;

    JobSchemas(JobTypes types) {
        this.types = types;
    }

    @Override
    public void customise(OpenAPI api) {
        Discriminator discriminator = new Discriminator().propertyName(DISCRIMINATOR);
        Schema<?> result = new JsonSchema().discriminator(discriminator);
        StringSchema names = new StringSchema();
        for (JobType type : types.all()) {
            ResolvedSchema resolved =
                    ModelConverters.getInstance(true).resolveAsResolvedSchema(new AnnotatedType(type.resultType()));
            resolved.referencedSchemas.forEach(api.getComponents().getSchemas()::putIfAbsent);
            String model = resolved.schema.getName();
            requireNonNull(api.getComponents().getSchemas().get(model))
                    .addProperty(DISCRIMINATOR, new StringSchema().addEnumItem(type.name()))
                    .addRequiredItem(DISCRIMINATOR);
            Schema<?> reference = new JsonSchema().$ref(model);
            result.addOneOfItem(reference);
            discriminator.mapping(type.name(), reference.get$ref());
            names.addEnumItem(type.name());
        }
        api.schema(TYPE, names).schema(RESULT, result);
    }
}
