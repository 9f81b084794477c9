package io.coldvac.service.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariantTest {
    @ParameterizedTest
    @ValueSource(strings = {"full", "analyze"})
    void whatIsNoPlainVacuumIsRefused(String option) {
        Variant plain = new Variant(Map.of(option, false));

        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, () -> plain.with(Map.of(option, true)));

        assertThat(refusal).hasMessageContaining("cannot take " + option);
        assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_OPTION);
    }
}
