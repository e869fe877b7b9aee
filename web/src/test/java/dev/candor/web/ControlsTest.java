package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A control does what its visitor saw and meant, once, and a page says when it is not live. */
class ControlsTest extends InBrowser {
  private static final String UNPLACEABLE = "command: 'true', resources: {gpu: 1}";

  @Test
  void nothingBeneathADialogCanBePressedOrReached() {
    submit("command: sleep 600");
    String id = submit("command: sleep 600, resources: {cpu: 2}");
    open("/jobs/" + id);
    browser.awaitText(".remedies button", "Apply");

    browser.click("#ask-cancel");
    browser.pressAt(".remedies button", 1);
    for (int i = 0; i < 4; i++) {
      browser.type(Keys.TAB);
      assertThat(browser.holds("document.activeElement.matches('body, #cancel *')")).isTrue();
    }
    browser.click("#cancel [data-closes]");

    assertThat(browser.holds("!document.querySelector('dialog[open], form[aria-busy]')")).isTrue();
    assertThat(state(id)).isEqualTo(JobState.WAITING);
  }

  @Test
  void aDoubleClickHoldsAJobAndAppliesARemedyOnce() {
    submit("command: sleep 600");
    String id = submit("command: sleep 600, resources: {cpu: 2}");
    open("/jobs/" + id);

    browser.pressAt(".actions > form button", 2);
    browser.awaitText(".actions", "Release");
    assertThat(admin.job(id).value().waiting().reason()).isEqualTo(WaitReason.HELD);

    browser.click(".actions > form button");
    browser.awaitText(".remedies", "cpu");
    browser.pressAt(".remedies button", 2);
    browser.awaitText("#state", "running");
  }

  @Test
  void aButtonWithTheFocusNeverComesToMeanSomethingElse() {
    String id = submit(UNPLACEABLE);
    open("/jobs/" + id);
    browser.driver.executeScript("document.querySelector('.actions > form button').focus()");

    admin.hold(id);
    browser.awaitText(".actions", "Release");

    assertThat(browser.holds("document.activeElement === document.body")).isTrue();
  }

  @Test
  void aRefusalIsToldInItsDialogWhichKeepsWhatWasTyped() {
    open("/node?name=n1");
    browser.click("#ask-drain");
    browser.type("30", Keys.ENTER);

    browser.awaitText("#drain .refusal", "eadline");
    browser.expectRefusal(400);
    assertThat(admin.nodes().all().value().items().getFirst().state()).isEqualTo(NodeState.UP);
    String id = submit("command: sleep 600, time_limit: 2h");
    await("its start", () -> state(id) == JobState.RUNNING);
    browser.type("m", Keys.ENTER);
    browser.awaitText(".holders", "the drain stops it in 29m");
  }

  @Test
  void aFilterStaysWithItsListAndTellsOfAMistypedName() {
    submit("name: needle, " + UNPLACEABLE);
    open("/jobs");
    browser.type("/", "needle", Keys.ENTER);
    await("the search", () -> browser.driver.getCurrentUrl().endsWith("name=needle"));
    browser.click(".heading .button");
    await("my jobs", () -> browser.driver.getCurrentUrl().contains("name=needle&user="));
    browser.driver.navigate().back();
    browser.driver.navigate().back();
    await(
        "an empty box", () -> browser.holds("document.querySelector('[name=name]').value === ''"));

    open("/jobs");
    browser.type("/", "#999999", Keys.ENTER);
    browser.awaitText("main", "There is no job 999999.");
    for (String page : new String[] {"/jobs", "/preemptions"}) {
      open(page + "?queue=labb");
      assertThat(browser.text("main")).contains("No queue is named \"labb\"", "\"lab\"");
      open(page + "?user=nobdy");
      assertThat(browser.text("main")).contains("No job of a user named \"nobdy\"");
    }
  }

  @Test
  void aPageSaysWhenItIsPausedOrStaleAndWhenItIsLiveAgain() {
    open("/jobs");
    browser.driver.executeScript("getSelection().selectAllChildren(document.querySelector('h1'))");
    browser.awaitText("#pause", "Paused since");
    browser.click("#pause");
    browser.awaitText("#pause", "Live");

    browser.delayAnswers(7_000);
    browser.awaitText("#trouble", "the server does not answer");
    assertThat(browser.text("#pause")).isEqualTo("Stale");
    browser.delayAnswers(0);

    browser.awaitText("#pause", "Live");
    assertThat(browser.holds("document.getElementById('trouble').hidden")).isTrue();
  }

  @Test
  void anArrayOpensOnTheTaskThatFailedForGoodAtTheEndOfItsLastWords() {
    String script =
        """
        case $CANDOR_TASK.$CANDOR_ATTEMPT in
          0.1) echo passing >&2; exit 3 ;;
          57.*) seq 200 >&2; printf '\\033[31mlasting\\033[0m\\n' >&2; exit 4 ;;
        esac
        echo "task $CANDOR_TASK"
        """;
    String id = submit("count: 60, retries: 1, retry_delay: 0s, command: " + json(script));
    await("its end", () -> state(id).hasEnded());
    open("/jobs/" + id);

    assertThat(browser.text("#failures")).contains("code 4", "task 57").doesNotContain("passing");
    assertThat(browser.text(".last-words").strip()).endsWith("200\nlasting");
    // It is laid out from its end, so all that there is to scroll lies above.
    assertThat(
            browser.holds(
                "(e => e.scrollTop === 0 && (e.scrollTop = -1e6, e.scrollTop < -1000))(document.querySelector('.last-words'))"))
        .isTrue();
    assertThat(browser.text("#output h2")).contains("task 57, attempt 2");
    assertThat(browser.holds("document.querySelectorAll('.task-map .good').length === 59"))
        .isTrue();
    browser.click(".task-map [title^='task 58:']");
    browser.awaitText("[aria-label=stdout]", "task 58");
  }

  @Test
  void aTaskThatIsSlowToStopIsStoppingAndItsEndLeavesItsReaderInPlace() throws IOException {
    Path gate = folder.resolve("slow");
    String script =
        "trap '' TERM; seq 300; until [ -e %s ]; do sleep 0.1; done; echo last".formatted(gate);
    String id = submit("grace: 5m, command: " + json(script));
    open("/jobs/" + id);
    browser.awaitText("[aria-label=stdout]", "300");
    browser.driver.executeScript(
        "const pane = document.querySelector('.output'); pane.focus(); pane.scrollTop = 40");

    admin.cancel(id);
    browser.awaitText("#verdict", "It is stopping");
    assertThat(browser.text("#stopping")).endsWith("when its grace ends, in 4m at the latest.");
    assertThat(browser.text("main")).doesNotContain("Cancel…");
    Files.createFile(gate);
    browser.awaitText("#state", "cancelled");
    browser.awaitText("[aria-label=stdout]", "last");

    assertThat(
            browser.holds(
                "document.activeElement.matches('.output') && document.activeElement.scrollTop === 40"))
        .isTrue();
  }
}
