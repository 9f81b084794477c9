package io.coldvac.service.web.security;

import static java.util.Objects.requireNonNull;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a client what it may do, so that it need not find out by being refused. */
@RestController
@Tag(name = "Access", description = "What a token allows")
final class AccessController {
    private final AccessProperties settings;

    AccessController(AccessProperties settings) {
        this.settings = settings;
    }

    record Access(
            @Schema(description = "Whether the service asks for tokens")
            boolean tokens,

            @Schema(allowableValues = {"read", "operate"}) String permission) {}

    @GetMapping("/api/v1/access")
    @Operation(summary = "Show what the caller may do")
    Access getAccess() {
        boolean operates = !settings.hasTokens()
                || requireNonNull(SecurityContextHolder.getContext().getAuthentication())
                        .getAuthorities()
                        .contains(Permission.OPERATE);
        return new Access(settings.hasTokens(), operates ? "operate" : "read");
    }
}
