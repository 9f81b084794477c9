package io.coldvac.service.web;

import io.coldvac.service.ColdvacApplication;
import io.coldvac.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/**
 * The real service inside the test's JVM, on a free loopback port, with a home of its own. A start takes seconds, so
 * use {@link #shared()} unless the test needs other settings, and give images names that no other test uses.
 */
public final class TestService implements AutoCloseable {
    private static TestService shared;

    private final Path home;
    private final ConfigurableApplicationContext context;
    private final ApiClient api;

    private TestService(Path home, ConfigurableApplicationContext context) {
        this.home = home;
        this.context = context;
        this.api = new ApiClient(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    /** One service with default settings for the whole test run. Do not close it. */
    public static synchronized TestService shared() {
        if (shared == null) {
            TestService service = start();
            SpringApplication.getShutdownHandlers().add(service::close);
            shared = service;
        }
        return shared;
    }

    /** Starts a service of the caller's own. Each setting is {@code name=value} and replaces the default one. */
    public static TestService start(String... settings) {
        try {
            Path home = Files.createTempDirectory("coldvac-home");
            return new TestService(home, ColdvacApplication.run(arguments(home, settings)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The command line of a service under test. Anything in a temporary directory can be attached. */
    public static String[] arguments(Path home, String... settings) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("server.port", "0");
        all.put("coldvac.home", home.toString());
        all.put("coldvac.attach-roots", System.getProperty("java.io.tmpdir") + "," + Scratch.root());
        all.put("logging.level.root", "warn");
        for (String setting : settings) {
            String[] parts = setting.replaceFirst("^--", "").split("=", 2);
            all.put(parts[0], parts[1]);
        }
        return all.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
    }

    public ApiClient api() {
        return api;
    }

    public Path home() {
        return home;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** A second instance of a bean's class, wired like the first, for a test that needs one in its initial state. */
    public <T> T freshBean(Class<T> type) {
        return context.getAutowireCapableBeanFactory().createBean(type);
    }

    @Override
    public void close() {
        context.close();
        FileSystemUtils.deleteRecursively(home.toFile());
    }
}
