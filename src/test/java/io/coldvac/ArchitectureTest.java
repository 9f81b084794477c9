package io.coldvac;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.coldvac.engine.error.ColdvacException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the product's packages to their order. */
class ArchitectureTest {
    private static final String ROOT = "io.coldvac";

    /** From the top down. Packages on one level do not know each other. */
    private static final List<List<String>> LEVELS = List.of(
            List.of(""),
            List.of("web", "cli"),
            List.of("bench"),
            List.of("experiment"),
            List.of("job"),
            List.of("image"),
            List.of("budget"),
            List.of("options"),
            List.of("vacuum", "verify"),
            List.of("heap", "index", "server"),
            List.of("cluster"),
            List.of("wal"),
            List.of("storage"),
            List.of("tid"),
            List.of("format"),
            List.of("error"));

    private static final String[] FRAMEWORKS = {
        "org.springframework..",
        "jakarta..",
        "java.sql..",
        "javax.sql..",
        "java.net.http..",
        "io.swagger..",
        "io.micrometer..",
        "com.github.kagkarlsson.."
    };

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(
                    ColdvacException.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void everyPackageHasALevel() {
        assertThat(PRODUCT.stream().filter(type -> levelOf(type) < 0).map(JavaClass::getPackageName))
                .isEmpty();
    }

    @Test
    void importsPointDown() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(ArchitectureTest::pointsUpOrSideways)
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void theEngineKnowsNoSpringJdbcOrHttp() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.concat(
                                Stream.of("image.slice"),
                                LEVELS.stream()
                                        .dropWhile(level -> !level.contains("budget"))
                                        .flatMap(List::stream))
                        .map(name -> ROOT + "." + name + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat(resideInAnyPackage(FRAMEWORKS))
                .check(PRODUCT);
    }

    /** All others have to load in a JVM that lacks the incubator module. */
    @Test
    void onlyTheVectorKernelUsesTheVectorApi() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use ->
                                        use.getTargetClass().getPackageName().equals("jdk.incubator.vector")))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("VectorPageKernel", "VectorHash");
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

    private static boolean pointsUpOrSideways(Dependency dependency) {
        JavaClass origin = dependency.getOriginClass();
        JavaClass target = dependency.getTargetClass().getBaseComponentType();
        return target.getPackageName().startsWith(ROOT)
                && !featureOf(origin).equals(featureOf(target))
                && levelOf(target) <= levelOf(origin);
    }

    private static int levelOf(JavaClass type) {
        return IntStream.range(0, LEVELS.size())
                .filter(level -> LEVELS.get(level).contains(featureOf(type)))
                .findFirst()
                .orElse(-1);
    }

    /** The first part of the package's name below the root. */
    private static String featureOf(JavaClass type) {
        return type.getPackageName().replaceFirst("^io\\.coldvac\\.?([^.]*).*", "$1");
    }
}
