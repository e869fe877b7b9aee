package dev.candor.web;

import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests that share one browser, and start servers of their own. */
abstract class WithBrowser {
  static Browser browser;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void quit() {
    Optional.ofNullable(browser).ifPresent(Browser::close);
  }
}
