package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Leftovers;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium that can reach 127.0.0.1 and nothing else. Each step waits until the page allows it. */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Path SCREENSHOTS = Path.of("target/screenshots");
    private static final int MAX_TAB_STOPS = 100;

    private final Scratch files = Scratch.create();
    private final ChromeDriver driver;

    public Browser() {
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(
                        Tools.directory("chromium").resolve("chromedriver").toFile())
                .withEnvironment(Map.of("TMPDIR", files.path().toString()))
                .build();
        ChromeOptions options = new ChromeOptions()
                .setBinary(executable())
                .addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--lang=en-US")
                .addArguments("--disable-component-update", "--no-proxy-server", "--disable-quic")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (ServerAccount.testsRunAsRoot()) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(service, options);
        Leftovers.register(this);
        resize(1280, 860);
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior",
                Map.of(
                        "behavior",
                        "allow",
                        "downloadPath",
                        files.resolve("downloads").toString()));
    }

    /** Waits for a downloaded file, which gets its name once it is whole. */
    Path download(String name) {
        Path file = files.resolve("downloads").resolve(name);
        eventually(() -> assertThat(file).isNotEmptyFile());
        return file;
    }

    void back() {
        driver.navigate().back();
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Cuts the network off, or slows uploads to this many bytes a second; -1 is no limit. */
    void network(boolean online, int uploadRate) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", !online, "latency", 0, "downloadThroughput", -1, "uploadThroughput", uploadRate));
    }

    void doubleClick(String selector) {
        eventually(() -> hit(
                driver.findElement(By.cssSelector(selector)),
                control -> new Actions(driver).doubleClick(control).perform()));
    }

    /** Neither the page nor a table or dialog in it scrolls sideways on a phone, a tablet or a small laptop. */
    void expectToFitSmallScreens(String screenshot) {
        String overflowing = "return [...document.querySelectorAll('html, .scroll, dialog')]"
                + ".filter(it => it.scrollWidth > it.clientWidth).map(it => it.innerText).join()";
        try {
            for (int width : List.of(1024, 768, 390)) {
                resize(width, 844);
                assertThat(run(overflowing)).as("at a width of %d", width).isEqualTo("");
            }
            screenshot(screenshot);
        } finally {
            resize(1280, 860);
        }
    }

    /** Loads the page anew, even if only its fragment differs from the last. */
    public void open(URI address) {
        driver.get("about:blank");
        driver.get(address.toString());
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void preferColours(String scheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** Clicks the first link, button or option with this text, within the open dialog if there is one. */
    public void click(String label) {
        eventually(() -> {
            String scope = driver.findElements(By.cssSelector("dialog[open]")).isEmpty() ? "" : "//dialog";
            String control = "//*[self::a or self::button or self::option or self::summary or self::label]";
            String path = scope + control + "[normalize-space() = '" + label + "']";
            WebElement found = driver.findElement(By.xpath(path));
            if (found.getTagName().equals("option")) {
                found.click();
            } else {
                hit(found, WebElement::click);
            }
        });
    }

    /** Fails if the click missed, as it does when what loads above the control moves it at that moment. */
    private void hit(WebElement control, Consumer<WebElement> click) {
        run("window.missed = true; arguments[0].addEventListener('click', () => window.missed = false)", control);
        click.accept(control);
        assertThat(run("return window.missed === true")).as("the click missed").isEqualTo(false);
    }

    /** Picks from a list by its name, where a link on the page may have the same text. */
    void choose(String list, String value) {
        eventually(() -> driver.findElement(By.cssSelector("select[name='" + list + "'] option[value='" + value + "']"))
                .click());
    }

    void fill(String selector, String text) {
        eventually(() -> {
            WebElement field = driver.findElement(By.cssSelector(selector));
            field.clear();
            field.sendKeys(text);
        });
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Tab until the focus is on the control whose name, as a screen reader says it, begins like this. */
    void tabTo(String name) {
        eventually(() -> {
            for (int stop = 0; !focused().startsWith(name); stop++) {
                assertThat(stop).as("tab stops on the way to %s", name).isLessThan(MAX_TAB_STOPS);
                press(Keys.TAB);
            }
        });
    }

    String focused() {
        return driver.switchTo().activeElement().getAccessibleName();
    }

    /** Waits until the first match of the selector shows all of these texts, and returns all that it shows. */
    public String expect(String selector, String... texts) {
        AtomicReference<String> shown = new AtomicReference<>();
        eventually(() -> {
            // In one step, because a live page may replace the element between two.
            shown.set((String) run("return document.querySelector(arguments[0])?.innerText", selector));
            assertThat(shown.get())
                    .as(() -> selector + " in:\n" + run("return document.body.innerText"))
                    .contains(texts);
        });
        return shown.get();
    }

    long count(String selector) {
        return (Long) run("return document.querySelectorAll(arguments[0]).length", selector);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Uncaught errors and breaches of the content security policy since the last call. A refused request is neither. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/v1/.* responded with a status of 4.*"))
                .filter(message -> !message.endsWith("ERR_INTERNET_DISCONNECTED"))
                .toList();
    }

    void screenshot(String name) {
        try {
            Files.write(
                    Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        Leftovers.forget(this);
        try (files) {
            driver.quit();
        }
    }

    static void eventually(ThrowingRunnable step) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    private static File executable() {
        return Stream.of("chromium", "chromium-browser", "google-chrome")
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(directory -> new File(directory, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow();
    }
}
