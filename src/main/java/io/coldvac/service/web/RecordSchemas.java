package io.coldvac.service.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Carries a record's nullness into the OpenAPI document: a {@code @Nullable} component may be null, and every other is
 * required. A request names its required fields itself, since its numbers and truth values have defaults.
 */
@Component
final class RecordSchemas implements ModelConverter {

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Schema<?> schema = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        if (schema == null) {
            return null;
        }
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        String reference = schema.get$ref();
        Schema<?> model = reference == null
                ? schema
                : context.getDefinedModels().get(reference.substring(reference.lastIndexOf('/') + 1));
        if (raw.isRecord() && model != null && model.getProperties() != null) {
            mark(raw, model);
        }
        return schema;
    }

    private static void mark(Class<?> record, Schema<?> model) {
        List<String> required = new ArrayList<>();
        for (RecordComponent component : requireNonNull(record.getRecordComponents())) {
            JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
            String name = renamed == null ? component.getName() : renamed.value();
            model.getProperties().computeIfPresent(name, (_, property) -> withoutSiblings(property));
            if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                model.getProperties().computeIfPresent(name, (_, property) -> orNull(property));
            } else {
                required.add(name);
            }
        }
        if (model.getRequired() == null) {
            model.setRequired(required);
        }
    }

    /** Beside a reference, the Java type's own keywords make generators write code that does not compile. */
    private static Schema<?> withoutSiblings(Schema<?> property) {
        return property.get$ref() == null
                ? property
                : new JsonSchema().$ref(property.get$ref()).description(property.getDescription());
    }

    /** A model is resolved once for each use, so this must be safe to repeat. */
    private static Schema<?> orNull(Schema<?> property) {
        Schema<?> nothing = new JsonSchema().types(Set.of("null"));
        if (property.get$ref() != null) {
            return new JsonSchema()
                    .description(property.getDescription())
                    .addAnyOfItem(new JsonSchema().$ref(property.get$ref()))
                    .addAnyOfItem(nothing);
        }
        if (property.getAnyOf() != null) {
            return property.getAnyOf().contains(nothing) ? property : property.addAnyOfItem(nothing);
        }
        if (property.getTypes() != null) {
            Set<String> types = new LinkedHashSet<>(property.getTypes());
            types.add("null");
            property.setTypes(types);
        }
        return property;
    }
}
