package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.testkit.Needs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Chromium or Firefox, with no way out of this machine. It takes any certificate. */
final class Browser implements AutoCloseable {
  /**
   * Selenium warns of each version of Chromium whose DevTools it has no classes for, and we use
   * none.
   */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  static {
    SELENIUM.setLevel(Level.SEVERE);
  }

  final RemoteWebDriver driver;

  Browser() {
    this(chromium());
  }

  private Browser(RemoteWebDriver driver) {
    this.driver = driver;
  }

  static Browser firefox() {
    String advice = "Debian's firefox-esr, and geckodriver from conda-forge";
    FirefoxOptions options =
        new FirefoxOptions()
            .setBinary(program("firefox-esr", advice).toPath())
            .addArguments("--headless", "--width=1280", "--height=900")
            // Everything but loopback goes to a proxy that is not there, with no lookup of names.
            .addPreference("network.proxy.type", 1)
            .addPreference("network.proxy.socks", "127.0.0.1")
            .addPreference("network.proxy.socks_port", 9)
            .addPreference("network.proxy.socks5_remote_dns", true)
            .addPreference("network.proxy.failover_direct", false)
            .addPreference("network.dns.disabled", true)
            .addPreference("network.captive-portal-service.enabled", false)
            .addPreference("network.connectivity-service.enabled", false);
    return new Browser(
        new FirefoxDriver(
            new GeckoDriverService.Builder()
                .usingDriverExecutable(program("geckodriver", advice))
                .build(),
            options));
  }

  private static ChromeDriver chromium() {
    String advice = "the packages chromium and chromium-driver";
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium", advice))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--hide-scrollbars",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
    options.setAcceptInsecureCerts(true);
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(program("chromedriver", advice))
            .build(),
        options);
  }

  /** From the PATH, or from where .ci/run puts it. */
  private static File program(String name, String advice) {
    String own =
        Path.of(System.getProperty("user.home"), ".cache/candor-peers", name, "bin").toString();
    Optional<Path> found =
        Stream.of((System.getenv("PATH") + ":" + own).split(":", -1))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    Needs.that(found.isPresent(), name + "; install " + advice);
    return found.orElseThrow().toFile();
  }

  /** In one step, since the page may change between two. */
  String text(String selector) {
    return (String)
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText).join('\\n')",
            selector);
  }

  /** The text of each such element, on one line. */
  List<String> texts(String selector) {
    return ((List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.replace(/\\s+/g, ' ').trim())",
                selector))
        .stream().map(Object::toString).toList();
  }

  List<String> titles(String selector) {
    return ((List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.title)", selector))
        .stream().map(Object::toString).toList();
  }

  void awaitText(String selector, String text) {
    Cluster.await(text + " in " + selector, () -> text(selector).contains(text));
  }

  /** Waits until it can be clicked. */
  void click(String selector) {
    Cluster.await(
        selector,
        () -> {
          try {
            driver.findElement(By.cssSelector(selector)).click();
            return true;
          } catch (NoSuchElementException
              | StaleElementReferenceException
              | ElementNotInteractableException _) {
            return false;
          }
        });
  }

  /** With the mouse, on whatever is at that element's place. */
  void pressAt(String selector, int clicks) {
    Actions mouse = new Actions(driver).moveToElement(driver.findElement(By.cssSelector(selector)));
    (clicks == 2 ? mouse.doubleClick() : mouse.click()).perform();
  }

  /** Whether this expression of JavaScript is true. */
  boolean holds(String expression) {
    return Boolean.TRUE.equals(driver.executeScript("return " + expression));
  }

  void delayAnswers(int millis) {
    devTools("Network.enable", Map.of());
    devTools(
        "Network.emulateNetworkConditions",
        Map.of(
            "offline", false, "latency", millis, "downloadThroughput", -1, "uploadThroughput", -1));
  }

  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void setWidth(int pixels) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", pixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
  }

  void setScheme(String scheme) {
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** The whole page, as a PNG. */
  byte[] picture() {
    return Base64.getDecoder()
        .decode(
            (String)
                devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true))
                    .get("data"));
  }

  private Map<String, Object> devTools(String command, Map<String, Object> parameters) {
    return ((ChromeDriver) driver).executeCdpCommand(command, parameters);
  }

  /** Errors of scripts, and breaches of the content security policy, since the last call. */
  List<String> complaints() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The browser logs each answer that is an error. */
  void expectRefusal(int status) {
    assertThat(complaints()).singleElement().asString().contains(Integer.toString(status));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
