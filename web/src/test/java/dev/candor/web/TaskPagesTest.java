package dev.candor.web;

import static dev.candor.web.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.task.TaskList;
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
    browser.awaitText("#cancel-tasks .refusal", "Task");
    assertThat(browser.complaints()).singleElement().asString().contains("400");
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
            "task 7: not run");

    browser.pressAt(".failures button", 2);
    browser.awaitText("h1", "Job 2");
    assertThat(scene.job("2").taskNumbers()).hasToString("0,2");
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
            "failed exited with code 3 (task 0, the first)",
            "2 tasks, which wait to run again");
    assertThat(browser.text("#output h2")).contains("task 2");
  }

  @Test
  void aFailureAmongVeryManyTasksIsOneClickAway() {
    scene.join("n1", "cpu=140");
    String job = scene.submit("ann", "count: 100000");
    scene.end(job, 137, Scene.exit(3));
    scene.running(job, 140);

    open("/jobs/" + job + "?task=0");
    assertThat(browser.titles(".task-map *"))
        .hasSize(1_000)
        .startsWith("tasks 0-99: 100 running", "tasks 100-199: 1 failed, 40 running, 59 waiting");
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
            "cpu up to 0 of 8 asked",
            "memory up to 1 GiB of 16 GiB asked",
            "gpu up to 0 of 4 asked");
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
    assertThat(browser.texts("#over-time h3")).contains("memory up to 2 GiB of 16 GiB asked");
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
