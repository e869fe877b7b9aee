package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An admin in a real browser, on a cluster that each test sets up for itself. */
abstract class OnScene extends WithBrowser {
  Scene scene;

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
