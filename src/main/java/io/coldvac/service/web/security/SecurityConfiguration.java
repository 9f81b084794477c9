package io.coldvac.service.web.security;

import io.coldvac.service.job.store.DownloadTickets;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import jakarta.servlet.DispatcherType;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.header.writers.CrossOriginResourcePolicyHeaderWriter.CrossOriginResourcePolicy;

@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    /** Of the import map in index.html, which browsers take only inline. */
    private static final String IMPORT_MAP_HASH = "sha256-HHB32p9hSlXXtXAY9YufdWlK0QHXju1E/MjWmtR/1mI=";

    /** Swagger UI needs the inline styles. No other inline script runs, whatever a table is called. */
    private static final String CONTENT_SECURITY_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline';"
            + " script-src 'self' '" + IMPORT_MAP_HASH + "';"
            + " img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    private final Refusals refusals = new Refusals();

    /** Runs before any other bean is made, so that a refused start opens no store and resumes no job. */
    @Bean
    static BeanFactoryPostProcessor startupCheck(Environment environment) {
        return beans -> StartupCheck.require(
                Binder.get(environment).bindOrCreate(AccessProperties.PREFIX, AccessProperties.class), environment);
    }

    @Bean
    SecurityFilterChain accessRules(
            HttpSecurity http, AccessProperties access, DownloadTickets tickets, Environment environment) {
        http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .servletApi(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(CONTENT_SECURITY_POLICY))
                        .crossOriginResourcePolicy(corp -> corp.policy(CrossOriginResourcePolicy.SAME_ORIGIN)));
        if (access.hasTokens()) {
            requireTokens(http, access, tickets);
        } else {
            boolean anyHost = access.allowedHosts().isEmpty() && !StartupCheck.listensOnLoopbackOnly(environment);
            http.addFilterBefore(
                    new ForeignPageFilter(new HostNames(access.allowedHosts()), anyHost),
                    AnonymousAuthenticationFilter.class);
        }
        return http.build();
    }

    private void requireTokens(HttpSecurity http, AccessProperties access, DownloadTickets tickets) {
        http.addFilterBefore(new BearerTokenFilter(access, tickets), AnonymousAuthenticationFilter.class)
                .exceptionHandling(
                        errors -> errors.authenticationEntryPoint(refusals).accessDeniedHandler(refusals))
                .authorizeHttpRequests(rules -> {
                    // These only continue a request that has been let in.
                    rules.dispatcherTypeMatchers(DispatcherType.ASYNC, DispatcherType.ERROR)
                            .permitAll();
                    rules.requestMatchers(Routes.PROBES, Routes.PAGES).permitAll();
                    rules.requestMatchers(Routes.DOWNLOADS).hasAuthority(Permission.OPERATE.getAuthority());
                    rules.requestMatchers(Routes.READS).hasAuthority(Permission.READ.getAuthority());
                    rules.anyRequest().hasAuthority(Permission.OPERATE.getAuthority());
                });
    }

    /** A timer around each security filter would cost a poll more than the poll itself. */
    @Bean
    SecurityObservationSettings noSecurityTimers() {
        return SecurityObservationSettings.noObservations();
    }

    @Bean
    RequestRejectedHandler requestRejectedHandler() {
        return refusals;
    }

    /** Gives Swagger UI its Authorize button. The empty requirement says that a service may have no tokens. */
    @Bean
    OpenApiCustomizer bearerScheme() {
        SecurityScheme scheme = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("The read token looks; the operate token also changes and downloads."
                        + " A service on loopback may have none.");
        return api -> api.schemaRequirement("token", scheme)
                .addSecurityItem(new SecurityRequirement().addList("token"))
                .addSecurityItem(new SecurityRequirement());
    }
}
