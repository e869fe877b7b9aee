package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An admin in a real browser, on a cluster that each test sets up for itself. */
abstract class OnScene {
  static Browser browser;
  Scene scene;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void quit() {
    Optional.ofNullable(browser).ifPresent(Browser::close);
  }

  @BeforeEach
  void logIn(@TempDir Path folder) {
    scene = new Scene(folder);
    logInAs(scene.admin);
  }

  @AfterEach
  void nothingWentWrongInTheBrowser() {
    browser.driver.get("about:blank");
    scene.close();
    assertThat(browser.complaints()).isEmpty();
  }

  void logInAs(CandorClient user) {
    browser.driver.get(user.login().value().url());
  }

  void open(String path) {
    browser.driver.get(scene.server.address() + path);
  }
}
