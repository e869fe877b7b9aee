package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobState;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A list has its most important row, and says what it leaves out. */
class ListsTest extends InBrowser {
  private final String config = admin.config().value().text();

  @AfterEach
  void putTheQueuesBack() {
    leaveTheNodeIdle();
    admin.applyConfig(config);
  }

  private static String runAs(String user, String fields) {
    CandorClient client = new CandorClient(server.address(), token(user, Role.ADMIN));
    String id = client.submit("{command: sleep 600, " + fields + "}", null).value().getFirst().id();
    await("its start", () -> state(id) == JobState.RUNNING);
    return id;
  }

  @Test
  void whoHoldsMostIsCountedAcrossQueues() {
    runAs("spread", "queue: default, resources: {cpu: 0.6}");
    runAs("spread", "queue: lab, resources: {cpu: 0.6}");
    runAs("single", "queue: default, resources: {cpu: 0.7}");

    open("/queues");

    assertThat(browser.texts("#holders li"))
        .containsExactly("spread holds 1.2 CPUs 60%", "single holds 0.7 CPUs 35%");
  }

  @Test
  void childrenWithinTheirParentsGuaranteeHaveBorrowedNothing() {
    admin.applyConfig(
        "queues: {default: , grant: , lab: , dept: {guarantee: {cpu: 1}, queues: {a: , b: }}}");
    runAs("ann", "queue: dept.a, resources: {cpu: 0.5}");
    runAs("bo", "queue: dept.b, resources: {cpu: 0.3}");
    open("/queues");
    assertThat(browser.text(".queues")).contains("0.8").doesNotContain("borrowed");

    runAs("bo", "queue: dept.b, resources: {cpu: 0.3}");

    browser.awaitText(".queues", "1.1, 0.1 borrowed");
    assertThat(browser.text(".queues")).contains("0.5, 0.1 borrowed");
  }

  @Test
  void theOverviewLeadsWithTheNodesThatTakeNoWork() {
    admin.drain("n1", null, null);
    open("/");

    assertThat(browser.text(".outage"))
        .isEqualTo("1 of 1 node is draining, and takes no new work.");
    browser.click(".outage a");
    browser.awaitText(".tile", "cpu");
    assertThat(browser.text(".tile")).contains("2 unavailable").doesNotContain("free");
  }

  @Test
  void aResourceInUseHasAColumnBeforeIdleOnesWhichAreNamed() {
    admin.applyConfig(
        "queues: {default: , lab: {guarantee: {a: 1, b: 1, c: 1, d: 1, e: 1}}, grant: }");
    runAs("ann", "resources: {cpu: 0, memory: 64Mi}");

    open("/queues");

    assertThat(browser.text(".queues thead").toLowerCase(Locale.ROOT)).contains("memory");
    assertThat(browser.text(".legend")).contains("Without a column: c, d");
  }

  @Test
  void aQueueWhoseParentIsOnAnEarlierPageHasItsWholeName() {
    String children =
        IntStream.range(10, 80)
            .mapToObj(each -> "t" + each + ": ")
            .collect(Collectors.joining(", "));
    admin.applyConfig("queues: {default: , lab: , grant: , teams: {queues: {" + children + "}}}");
    open("/queues");
    assertThat(browser.text(".queues th a").lines()).containsAll(List.of("teams", "t10"));

    browser.click(".pager a:last-child");

    browser.awaitText(".queues", "teams.t79");
  }
}
