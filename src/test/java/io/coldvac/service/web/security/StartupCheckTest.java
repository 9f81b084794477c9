package io.coldvac.service.web.security;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.env.MockEnvironment;

class StartupCheckTest {
    private static final AccessProperties NO_TOKENS = tokens(List.of(), List.of());

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "127.0.0.2", "::1", "localhost"})
    void loopbackNeedsNoToken(String address) {
        assertThatCode(() -> StartupCheck.require(NO_TOKENS, boundTo(address))).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1", ""})
    void anyOtherAddressNeedsATokenOrTheOperatorsWord(String address) {
        assertThatThrownBy(() -> StartupCheck.require(NO_TOKENS, boundTo(address)))
                .hasMessageContainingAll("coldvac.access.operate-token", "allow-anonymous=true");

        StartupCheck.require(tokens(List.of("secret"), List.of()), boundTo(address));
        StartupCheck.require(new AccessProperties(List.of(), List.of(), true, List.of()), boundTo(address));
    }

    @Test
    void aBlankTokenIsNone() {
        assertThatThrownBy(() -> StartupCheck.require(tokens(List.of(" \n"), List.of("")), boundTo("0.0.0.0")))
                .hasMessageContaining("without a token");
    }

    @Test
    void aManagementPortOfItsOwnHasToBeOnLoopbackToo() {
        MockEnvironment environment = boundTo("127.0.0.1").withProperty("management.server.port", "9090");
        assertThatThrownBy(() -> StartupCheck.require(NO_TOKENS, environment))
                .hasMessageContaining("management.server.port");

        StartupCheck.require(NO_TOKENS, environment.withProperty("management.server.address", "127.0.0.1"));
    }

    @Test
    void unusableTokensAreRefusedWithoutBeingPrinted() {
        assertThatThrownBy(() -> StartupCheck.require(tokens(List.of("twin"), List.of("twin")), boundTo("::1")))
                .hasMessageContaining("different values")
                .hasMessageNotContaining("twin");
        assertThatThrownBy(() -> StartupCheck.require(tokens(List.of("clé"), List.of()), boundTo("::1")))
                .hasMessageContaining("ASCII")
                .hasMessageNotContaining("clé");
    }

    private static AccessProperties tokens(List<String> operate, List<String> read) {
        return new AccessProperties(operate, read, false, List.of());
    }

    private static MockEnvironment boundTo(String address) {
        return new MockEnvironment().withProperty("server.address", address);
    }
}
