package io.coldvac;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.coldvac.engine.error.ColdvacException;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the product's packages to their order. */
class ArchitectureTest {
    private static final String ROOT = "io.coldvac";

    /**
     * Every package, from the top down; the dot is the root. A package may use those on the lines below its own, and no
     * others: packages on one line do not know each other.
     */
    private static final List<List<String>> LEVELS = levels("""
            packaging
            .
            cli
            cli.flags  cli.process
            cli.output
            bench

            service
            service.web.experiment  service.web.policy
            service.web.job  service.web.image  service.web.security
            service.web.body  service.web.connection
            service.web
            service.experiment
            service.job.policy
            service.job.type  service.job.queue
            service.job.intake
            service.job.store
            service.job.disk
            service.job
            service.image.report  service.image.transfer
            service.image
            service.image.store
            service.budget

            engine.slice
            engine.archive
            engine.budget
            engine.options
            engine.vacuum  engine.verify  engine.inspect
            engine.vacuum.request  engine.vacuum.result
            engine.check
            engine.analyze
            engine.server  engine.shrink
            engine.shrink.rewrite
            engine.shrink.plan
            engine.custody
            engine.stats
            engine.heap
            engine.index.methods
            engine.index.btree  engine.index.gin  engine.index.gist  engine.index.spgist  engine.index.hash  engine.index.brin  engine.index.bloom  engine.index.hnsw  engine.index.ivfflat
            engine.index.support
            engine.index
            engine.maps
            engine.admission
            engine.catalog.update  engine.catalog.column
            engine.catalog
            engine.catalog.row
            engine.xact
            engine.settings
            engine.layout
            engine.page
            engine.commit
            engine.wal
            engine.wal.record
            engine.fence
            engine.log
            engine.relation
            engine.work
            engine.io
            engine.tid
            engine.name
            engine.edit
            engine.kernel
            engine.format
            engine.error
            """);

    private static final String[] FRAMEWORKS = {
        "org.springframework..",
        "jakarta..",
        "java.sql..",
        "javax.sql..",
        "io.swagger..",
        "io.micrometer..",
        "com.github.kagkarlsson.."
    };

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(
                    ColdvacException.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void theTableNamesEveryPackageOnce() {
        assertThat(LEVELS.stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(PRODUCT.stream()
                        .map(JavaClass::getPackageName)
                        .distinct()
                        .toList());
    }

    @Test
    void importsPointDown() {
        assertThat(uses((user, used) -> used.getPackageName().startsWith(ROOT)
                        && !used.getPackageName().equals(user.getPackageName())
                        && levelOf(used) <= levelOf(user)))
                .isEmpty();
    }

    /** {@link Main} starts the service, and one command starts the benchmark. */
    @Test
    void theCommandsUseTheEngineAlone() {
        assertThat(uses((user, used) -> isIn("cli", user)
                        && (isIn("service", used)
                                || (isIn("bench", used) && !outermost(user).equals("cli.BenchCommand")))))
                .isEmpty();
    }

    @Test
    void onlyTheServiceKnowsSpringOrJdbc() {
        assertThat(uses((user, used) ->
                        !isIn("service", user) && resideInAnyPackage(FRAMEWORKS).test(used)))
                .isEmpty();
    }

    @Test
    void theEngineKnowsNoHttp() {
        assertThat(uses((user, used) ->
                        isIn("engine", user) && used.getPackageName().equals("java.net.http")))
                .isEmpty();
    }

    /** All others have to load in a JVM that lacks the incubator module. */
    @Test
    void onlyTheVectorKernelUsesTheVectorApi() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use ->
                                        use.getTargetClass().getPackageName().equals("jdk.incubator.vector")))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("VectorPageKernel", "VectorHash", "VectorDistanceKernel");
    }

    /** NullAway passes over a package that is not. */
    @Test
    void everyPackageIsNullMarked() {
        assertThat(PRODUCT.stream()
                        .filter(type -> !type.getPackage().isAnnotatedWith(NullMarked.class))
                        .map(JavaClass::getPackageName)
                        .distinct())
                .isEmpty();
    }

    /** The matching dependencies, one line for each pair of source files. */
    private static List<String> uses(BiPredicate<JavaClass, JavaClass> matches) {
        return PRODUCT.stream()
                .flatMap(user -> user.getDirectDependenciesFromSelf().stream()
                        .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                        .filter(used -> matches.test(user, used))
                        .map(used -> outermost(user) + " uses " + outermost(used)))
                .distinct()
                .sorted()
                .toList();
    }

    private static List<List<String>> levels(String table) {
        return table.lines()
                .filter(line -> !line.isBlank())
                .map(line -> Stream.of(line.split(" +"))
                        .map(name -> name.equals(".") ? ROOT : ROOT + "." + name)
                        .toList())
                .toList();
    }

    private static int levelOf(JavaClass type) {
        return IntStream.range(0, LEVELS.size())
                .filter(level -> LEVELS.get(level).contains(type.getPackageName()))
                .findFirst()
                .orElse(-1);
    }

    private static boolean isIn(String part, JavaClass type) {
        return type.getName().startsWith(ROOT + "." + part + ".");
    }

    private static String outermost(JavaClass type) {
        return type.getName().replace(ROOT + ".", "").replaceFirst("\\$.*", "");
    }
}
