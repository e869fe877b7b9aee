package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

/** The main pages, their updates and their actions, in a second engine. */
class FirefoxTest extends Cluster {
  @Test
  void aJobIsFoundFollowedAndCancelled() throws IOException {
    Path gate = folder.resolve("firefox");
    String id =
        submit(
            "name: fox, count: 3, command: "
                + json(
                    "echo first; until [ -e "
                        + gate
                        + " ]; do sleep 0.1; done; echo second; sleep 600"));
    try (Browser browser = Browser.firefox()) {
      browser.driver.get(admin.login().value().url());
      for (String page : List.of("Queues", "Nodes", "Preemptions", "Waste", "Overview", "Jobs")) {
        browser.driver.findElement(By.linkText(page)).click();
        browser.awaitText("h1", page);
        browser.awaitText("#pause", "Live");
        assertThat(browser.holds("document.documentElement.scrollWidth <= innerWidth"))
            .as(page)
            .isTrue();
        // Bars take their height from the style sheet, which not every engine allows.
        assertThat(
                browser.holds(
                    "[...document.querySelectorAll('main rect')].every(e => e.getBBox().height > 0 || e.width.baseVal.value === 0)"))
            .as(page)
            .isTrue();
      }
      browser.click("#job-" + id + " a.job");
      browser.awaitText("[aria-label=stdout]", "first");
      browser.awaitText(".why", "When its next task starts");
      Files.createFile(gate);
      browser.awaitText("[aria-label=stdout]", "second");

      browser.click("#ask-cancel");
      assertThat(browser.holds("document.querySelector('#cancel').matches(':modal')")).isTrue();
      browser.click("#cancel .danger");
      browser.awaitText("#state", "cancelled");
    }
  }
}
