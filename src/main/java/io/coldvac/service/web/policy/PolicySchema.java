package io.coldvac.service.web.policy;

import io.coldvac.engine.options.Setting;
import io.coldvac.service.job.policy.Policy;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.util.Set;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.stereotype.Component;

/** Describes a policy in the OpenAPI document, from the same list that reads one. */
@Component
final class PolicySchema implements OpenApiCustomizer {
    @Override
    public void customise(OpenAPI api) {
        Schema<?> policy = new ObjectSchema();
        Policy.SETTINGS.all().forEach(field -> policy.addProperty(field.name(), describe(field)));
        api.schema(PolicyController.SCHEMA, policy);
    }

    private static Schema<?> describe(Setting field) {
        String type = field.type().jsonType();
        return type.equals("object")
                ? new Schema<>().$ref("JobOptions")
                : new Schema<>().types(Set.of(type)).description(field.description());
    }
}
