package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** What people do with the pages, in a real browser. */
class BrowserTest extends InBrowser {
  @Test
  void aWaitingJobLeadsToItsBlockerAndARemedyStartsIt() {
    String blocker = submit("name: blocker, command: sleep 600, time_limit: 2h");
    String wide = submit("name: wide, command: sleep 600, resources: {cpu: 2}, time_limit: 1h");
    String late = submit("name: late, command: sleep 600, time_limit: 5h");

    open("/");
    browser.click("#reason-reserved .number a");
    browser.click("#job-" + late + " a.job");
    browser.awaitText("#verdict", "The room is kept for another job");
    browser.click("#verdict a");
    browser.awaitText("h1", "Job " + wide + " wide");
    browser.click(".blockers a.job");
    browser.awaitText("h1", "Job " + blocker + " blocker");

    open("/jobs/" + late);
    browser.awaitText(".remedies li:first-child", "time limit");
    browser.click(".remedies button");
    browser.awaitText("#state", "running");
    assertThat(admin.job(late).value().groups().getFirst().timeLimitSeconds()).isLessThan(7_200);
  }

  @Test
  void outputArrivesAsTextUntilTheJobIsCancelled() throws IOException {
    Path gate = folder.resolve("gate");
    String id =
        submit(
            "name: %s, labels: {note: %1$s}, env: {TEXT: %1$s}, command: %s"
                .formatted(
                    json(MARKUP),
                    json(
                        "printf '10\\r\\033[1mfirst\\033[0m\\n'; until [ -e "
                            + gate
                            + " ]; do sleep 0.1; done; echo \"$TEXT\"; echo oops >&2; sleep 600 # "
                            + MARKUP)));
    open("/jobs/" + id);
    browser.awaitText("[aria-label=stdout]", "first");
    Files.createFile(gate);
    browser.awaitText("[aria-label=stdout]", MARKUP);
    browser.awaitText("[aria-label=stderr]", "oops");
    assertThat(browser.text("[aria-label=stdout]")).isEqualTo("first\n" + MARKUP + "\n");
    assertThat(browser.text("h1")).contains(MARKUP);
    assertThat(browser.text("#definition")).contains("note=" + MARKUP);
    assertThat(browser.driver.findElements(By.cssSelector("body img, body script"))).isEmpty();

    browser.click("#ask-cancel");
    assertThat(state(id)).isEqualTo(JobState.RUNNING);
    browser.click("#cancel .danger");
    browser.awaitText("#state", "cancelled");
    assertThat(browser.text("#attempts")).contains("cancelled");
  }

  @Test
  void aPageFollowsTheClusterAndKeepsWhatIsBeingTyped() {
    submit("name: needle, command: 'true', resources: {gpu: 1}");
    open("/jobs");
    browser.type("/", "NEED");
    String id = submit("name: newcomer, command: 'true', resources: {gpu: 1}");
    browser.awaitText("#job-" + id, "no_matching_node");

    browser.type("le", Keys.ENTER);
    await("the search", () -> browser.driver.getCurrentUrl().endsWith("/jobs?name=NEEDle"));
    browser.awaitText("table", "needle");
    assertThat(browser.text("table")).doesNotContain("newcomer");
  }

  @Test
  void aNodeIsDrainedByKeyboardAndResumedByARemedy() {
    open("/nodes");
    browser.click(".tile");
    browser.awaitText("main", "note=" + MARKUP);
    browser.driver.findElement(By.id("ask-drain")).sendKeys(Keys.ENTER);
    browser.type("30m", Keys.ENTER);
    browser.awaitText("#state", "draining");

    String id = submit("command: sleep 600");
    open("/jobs/" + id);
    browser.click(".remedies button");
    browser.awaitText("#state", "running");
  }

  @Test
  void noPageIsWiderThanAPhone() throws IOException {
    String id = submit("name: " + "w".repeat(200) + ", command: sleep 600, count: 3");
    Path report = Files.writeString(folder.resolve("report.html"), ReportTest.comparison());
    browser.setWidth(360);
    try {
      Stream.concat(
              Stream.of(
                      "/",
                      "/jobs",
                      "/jobs/" + id,
                      "/queues",
                      "/nodes",
                      "/node?name=n1",
                      "/preemptions")
                  .map(path -> server.address() + path),
              Stream.of(report.toUri().toString()))
          .forEach(
              address -> {
                browser.driver.get(address);
                assertThat(
                        browser.driver.executeScript(
                            "return [document.documentElement, ...document.querySelectorAll('.card')].every(e => e.scrollWidth <= e.clientWidth)"))
                    .as(address)
                    .isEqualTo(true);
              });
    } finally {
      browser.setWidth(1_280);
    }
  }

  @Test
  void aSharedAddressOpensAfterLoggingInWithAToken() {
    open("/queues");
    browser.click(".session form button");
    browser.awaitText("h1", "Log in");
    open("/jobs?state=failed");
    browser.expectRefusal(401);
    browser.driver.findElement(By.name("token")).sendKeys(server.adminToken(), Keys.ENTER);
    browser.awaitText("h1", "Jobs");
    assertThat(browser.driver.getCurrentUrl()).endsWith("/jobs?state=failed");
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");
  }
}
