package dev.candor.web;

import static dev.candor.web.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.task.TaskList;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A job's page leads to the tasks that went wrong, and steers single ones. */
class TaskPagesTest extends OnScene {
  @Test
  void tasksAreCancelledAndRetriedByNumberAndOnlyOnce() {
    scene.join("n1", "cpu=3");
    String job = scene.submit("ann", "count: 8");
    scene.end(job, 0, Scene.exit(3));
    scene.end(job, 1, Scene.exit(0));
    scene.end(job, 2, Scene.exit(3));
    logInAs(scene.as("ann"));
    open("/jobs/" + job);

    assertThat(browser.text("main")).doesNotContain("stopping");
    browser.click("#ask-cancel-tasks");
    browser.type(" ", Keys.ENTER);
    browser.awaitText("#cancel-tasks .refusal", "Name the tasks");
    browser.expectRefusal(400);
    browser.type("3,7", Keys.ENTER);
    await("the cancel", () -> browser.titles(".task-map *").contains("task 6: running"));
    assertThat(browser.titles(".task-map *"))
        .containsExactly(
            "task 0: failed",
            "task 1: succeeded",
            "task 2: failed",
            "task 3: cancelled",
            "task 4: running",
            "task 5: running",
            "task 6: running",
            "task 7: cancelled");

    browser.pressAt(".failures button", 2);
    browser.awaitText("h1", "Job 2");
    assertThat(scene.job("2").taskNumbers()).hasToString("0,2");
    open("/jobs/" + job);
    browser.click(".failures button");
    browser.awaitText("h1", "Job 2");
    browser.driver.navigate().back();
    scene.admin.cancel(job);
    browser.click("#ask-retry");
    browser.click("#retry .primary");
    browser.awaitText("h1", "Job 3");
    assertThat(scene.job("3").taskNumbers()).hasToString("0,2-7");
  }

  @Test
  void aJobThatHadAShellsVariablesOffersTheCommandInPlaceOfAButton() {
    scene.join("n1", "cpu=2");
    CandorClient ann = scene.as("ann");
    String job =
        ann.submit(
                "{command: work, count: 2}",
                null,
                Inheritance.parse("{\"env\": {\"SEED\": \"7\"}}"),
                "key")
            .value()
            .getFirst()
            .id();
    scene.end(job, 1, Scene.exit(3));

    open("/jobs/" + job);
    assertThat(browser.text("#failures code")).isEqualTo("candor retry 1 --task 1");
    assertThat(browser.texts("#failures button")).isEmpty();
  }

  @Test
  void aTaskThatWillRunAgainIsWaitingAndComesAfterOneThatFailedForGood() {
    scene.join("n1", "cpu=3");
    String job =
        scene.submit("ann", "retry_delay: 1h, groups: {again: {count: 2, retries: 1}, once: {}}");
    scene.end(job, 0, Scene.exit(3));
    scene.end(job, 1, Scene.exit(3));
    scene.end(job, 2, Scene.exit(4));

    open("/jobs/" + job);
    assertThat(browser.titles(".task-map *"))
        .containsExactly("task 0: waiting", "task 1: waiting", "task 2: failed");
    assertThat(browser.texts(".failures li > span"))
        .containsExactly(
            "failed exited with code 4",
            "1 task",
            "failed exited with code 3 (task 0, the first to fail)",
            "2 tasks, which wait to run again");
    assertThat(browser.text("#output h2")).contains("task 2");
    browser.click(".task-map a.wait");
    browser.awaitText("#output h2", "task 0");
    await(
        "its whole output",
        () -> browser.holds("document.querySelector('.output').dataset.read === 'all'"));

    scene.admin.cancel(job, TaskList.parse("1"));
    open("/jobs/" + job);
    assertThat(browser.titles(".task-map *"))
        .containsExactly("task 0: waiting", "task 1: cancelled", "task 2: failed");
    assertThat(browser.texts(".failures a")).containsExactly("task 2", "task 0");
  }

  @Test
  void aTaskThatADrainEndedForGoodHasFailed() {
    scene.join("n1", "cpu=2");
    String job = scene.submit("ann", "count: 2, once: true");
    scene.running(job, 1);
    scene.admin.drain("n1", Duration.ofMillis(1));
    await("its end", () -> scene.job(job).state().hasEnded());

    open("/jobs/" + job);
    assertThat(browser.titles(".task-map *")).containsExactly("task 0: failed", "task 1: failed");
    assertThat(browser.text("#failures")).contains("drained", "2 tasks");
  }

  @Test
  void aTaskPastItsTimeLimitIsStopping() {
    scene.join("n1", "cpu=1");
    open("/jobs/" + scene.submit("ann", "time_limit: 1s, grace: 10m"));

    browser.awaitText("#stopping", "Task 0 was told to stop (timed_out)");
    assertThat(browser.text("#stopping")).endsWith("in 9m at the latest.");
  }

  @Test
  void anOpenPageStaysOnItsAttemptAndAWrongOneIsExplained() {
    scene.join("n1", "cpu=2");
    String job = scene.submit("ann", "count: 2");
    scene.running(job, 1);
    open("/jobs/" + job);
    scene.end(job, 1, Scene.exit(3));
    browser.awaitText("#failures", "code 3");
    assertThat(browser.texts(":is(#over-time, #output) h2 small"))
        .containsExactly("task 0, attempt 1", "task 0, attempt 1");

    Map.of("task=0&attempt=9", "has no attempt 9", "task=99", "has no task 99", "task=x", "Task: ")
        .forEach(
            (query, words) -> {
              open("/jobs/" + job + "?" + query);
              assertThat(browser.text("#no-attempt")).contains(words);
            });
  }

  @Test
  void aFailureAmongVeryManyTasksIsOneClickAway() {
    scene.join("n1", "cpu=140");
    String job = scene.submit("ann", "count: 100000");
    scene.end(job, 137, Scene.exit(3));
    scene.running(job, 140);

    open("/jobs/" + job + "?task=0");
    assertThat(browser.titles(".task-map *"))
        .hasSize(200)
        .startsWith(
            "tasks 0-499: 1 failed, 140 running, 359 waiting", "tasks 500-999: 500 waiting");
    browser.click(".task-map .bad");
    browser.awaitText("#output h2", "task 137");
  }

  @Test
  void aGangShowsWhereItsMembersAreAndOpensOnTheOneThatFailed() {
    scene.join(List.of("n1", "n2"), "cpu=2");
    String job = scene.submit("ann", "gang: true, count: 4");
    scene.running(job, 3);
    open("/jobs/" + job);
    Map<String, List<Integer>> places =
        scene.attempts(job).stream()
            .collect(
                Collectors.groupingBy(
                    AttemptView::node, Collectors.mapping(AttemptView::task, Collectors.toList())));
    assertThat(browser.text("#members h2")).startsWith("Where its members are");
    assertThat(browser.texts("#members li"))
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(
            places.entrySet().stream()
                .map(
                    node ->
                        node.getKey()
                            + " "
                            + TaskList.of(node.getValue().stream().mapToInt(task -> task).sorted())
                                .words())
                .toList());
    assertThat(browser.text(".actions")).doesNotContain("Cancel tasks");

    scene.end(job, 2, Scene.exit(3));
    await("its end", () -> scene.job(job).state().hasEnded());
    open("/jobs/" + job);
    assertThat(browser.titles(".task-map .bad")).hasSize(4);
    assertThat(browser.texts(".failures a")).containsExactly("task 2");
    assertThat(browser.text("#output h2")).contains("task 2");
    assertThat(browser.text("#members h2")).startsWith("Where its members last ran");
  }

  @Test
  void useIsDrawnAgainstTheRequestAndTheRestIsWaste() {
    scene.join("n1", "cpu=8,memory=32Gi,gpu=4");
    String job = scene.submit("ann", "name: hog, resources: {cpu: 8, memory: 16Gi, gpu: 4}");
    scene.use(job, 0, new Usage(0.0, 1L << 30, 1L << 30, null).withGpus(0.0, 0L, 90.0));
    logInAs(scene.as("bo"));

    open("/jobs/" + job);
    browser.awaitText("#over-time", "gpu");
    assertThat(browser.texts("#over-time h3"))
        .containsExactly(
            "cpu at most 0 used, 8 asked",
            "memory at most 1 GiB used, 16 GiB asked",
            "gpu at most 0 used, 4 asked");
    assertThat(browser.texts("#use p")).contains("gpu 0 on average 0% of 4 asked");
    assertThat(browser.texts("#output")).isEmpty();

    browser.click("nav a[href='/waste']");
    browser.awaitText("#jobs", "hog");
    assertThat(browser.texts("#jobs td").subList(1, 4))
        .containsExactly(
            "8 CPUs 4 GPUs 16 GiB of memory",
            "0 CPUs 0 GPUs 1 GiB of memory its GPUs have been idle for 1m30s",
            "1 CPU 0 GPUs 1.25 GiB of memory");

    Instant kept = scene.running(job, 0).startedAt().plusSeconds(10);
    await("an age at which samples are kept", () -> Instant.now().isAfter(kept));
    scene.end(
        job,
        0,
        Scene.exit(0).withUsage(new Usage(0.0, 2L << 30, null, null).withGpus(0.0, 0L, 99.0)));
    open("/jobs/" + job);
    assertThat(browser.texts("#over-time h3")).contains("memory at most 2 GiB used, 16 GiB asked");
  }

  @Test
  void aRemedyThatNeedsAnAdminIsToldAndNotOffered() {
    scene.join("n1", "cpu=1");
    String job = scene.submit("ann", "hold: true");
    scene.admin.hold(job);
    open("/jobs/" + job);
    browser.awaitText(".remedies", "Apply");

    logInAs(scene.as("ann"));
    open("/jobs/" + job);
    browser.awaitText(".remedies", "admin");
    assertThat(browser.texts(".remedies button")).isEmpty();
  }
}
