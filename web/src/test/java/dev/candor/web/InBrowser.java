package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** An admin, who has logged in with a real browser. */
abstract class InBrowser extends Cluster {
  static Browser browser;

  @BeforeAll
  static void logIn() {
    browser = new Browser();
    browser.driver.get(admin.login().value().url());
    assertThat(browser.text("h1")).isEqualTo("Overview");
  }

  @AfterAll
  static void quit() {
    Optional.ofNullable(browser).ifPresent(Browser::close);
  }

  @AfterEach
  void nothingWentWrongInTheBrowser() {
    assertThat(browser.complaints()).isEmpty();
  }

  static void open(String path) {
    browser.driver.get(server.address() + path);
  }
}
