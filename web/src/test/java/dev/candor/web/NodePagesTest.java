package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.candor.model.node.NodeState;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.window.WindowRequest;
import dev.candor.server.report.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.slf4j.LoggerFactory;

/** The pages say what can be had of the nodes, and why not. */
class NodePagesTest extends OnScene {
  @Test
  void theOverviewLeadsWithAnOutage() {
    scene.join(IntStream.range(0, 232).mapToObj(node -> "n" + node).toList(), "cpu=8").stream()
        .skip(3)
        .forEach(FakeNode::shutDown);
    scene.awaitNodes(NodeState.DOWN, 229);

    open("/");
    assertThat(browser.texts("main > :nth-child(2)"))
        .containsExactly("229 of 232 nodes are down, and take no new work.");
    open("/nodes");
    assertThat(browser.texts(".rooms > *"))
        .containsExactly("cpu", "24 idle 1,832 unavailable", "24 free at most 8 on one node");
  }

  @Test
  void theGpusOfANodeThatIsKeptForOtherThingsCanBeHad() {
    scene.join("n1", "cpu=4,gpu=8");
    scene.running(scene.submit("ann", "resources: {cpu: 2}, time_limit: 1h"), 0);
    scene.submit("bo", "resources: {cpu: 3}, time_limit: 1h");

    open("/nodes");
    assertThat(browser.texts(".rooms > *"))
        .containsExactly(
            "cpu",
            "2 held 1 reserved 1 scattered",
            "1 free at most 1 on one node",
            "gpu",
            "8 scattered",
            "8 free at most 8 on one node");
    browser.click(".tile");
    browser.awaitText(".meters", "2 of 4 held, 1 reserved, 1 free");
    assertThat(browser.text(".notice")).contains("keeps 1 CPU from any task");

    scene.running(scene.submit("cy", "resources: {cpu: 1, gpu: 8}"), 0);
    open("/nodes");
    assertThat(browser.texts(".tile")).containsExactly("n1 for job 2 cpu 1 reserved gpu full");
  }

  @Test
  void aNodeThatIsDownKeepsItsCauseThroughADrainAndSaysWhyAResumeDoesNothing() {
    scene.join("n1", "cpu=8").shutDown();
    scene.awaitNodes(NodeState.DOWN, 1);
    open("/nodes");
    assertThat(browser.texts(".tile")).containsExactly("n1 down cpu 8 unavailable");

    browser.click(".tile");
    browser.click("#ask-drain");
    browser.type(Keys.TAB, "new disk", Keys.ENTER);
    browser.awaitText(".heading", "new disk; it is still down: " + AgentMessage.GOODBYE);
    assertThat(scene.job(scene.submit("ann", "name: stuck")).waiting().message())
        .endsWith("n1 is down and drained (new disk)");

    browser.click(".actions > form button");
    browser.awaitText(".refusal", "takes no work until it is connected again");
    browser.expectRefusal(409);
    browser.awaitText(".heading", "resumed by");
    assertThat(browser.text(".heading"))
        .containsOnlyOnce(AgentMessage.GOODBYE)
        .doesNotContain("new disk");
  }

  @Test
  void aSickNodeShowsItsFaultItsFailuresAndItsHistory() {
    FakeNode node = scene.join("n1", "cpu=8");
    String job = scene.submit("ann", "count: 2");
    scene.end(job, 0, Scene.exit(0));
    scene.running(job, 1);
    Logger log = (Logger) LoggerFactory.getLogger(EventLog.class);
    ListAppender<ILoggingEvent> warnings = new ListAppender<>();
    warnings.start();
    log.addAppender(warnings);
    log.setAdditive(false);
    try {
      node.fallSick("the disk is full");
      scene.end(job, 1, Scene.exit(1));
      Cluster.await("the warning", () -> !warnings.list.isEmpty());
    } finally {
      log.setAdditive(true);
      log.detachAppender(warnings);
    }

    open("/node?name=n1");
    assertThat(browser.text("main .notice")).isEqualTo("It is out of service: the disk is full");
    assertThat(browser.texts("#health li"))
        .containsExactly("failed It exited with an error 1", "succeeded It exited with 0 1");
    assertThat(browser.text("#failures"))
        .contains("job 1, task 1", "The node's fault, so it does not count against the retries");
    assertThat(browser.texts("#changes li").getFirst())
        .startsWith("draining its agent took it out of service");

    browser.click(".actions > form button");
    browser.awaitText(".refusal", "until this is fixed: the disk is full");
    browser.expectRefusal(409);
  }

  @Test
  void windowsLieOnATimelineAndAnOpenOneTakesItsNodesRoom() {
    scene.join(List.of("n1", "n2"), "cpu=8");
    scene
        .admin
        .windows()
        .add(new WindowRequest(List.of("n1"), null, Duration.ofHours(1), List.of(), "new disks"));
    scene
        .admin
        .windows()
        .add(
            new WindowRequest(
                List.of("n2"),
                Instant.now().plus(Duration.ofHours(2)),
                Duration.ofHours(1),
                List.of("ann"),
                null));

    open("/");
    assertThat(browser.text(".outage")).isEqualTo("1 of 2 nodes is set aside by a window.");
    open("/nodes");
    assertThat(browser.texts(".tile"))
        .containsExactly("n1 window w1 cpu 8 set aside", "n2 idle cpu 8 free");
    assertThat(browser.texts("#windows .axis")).containsExactly("0s 1h 2h 3h 4h");
    assertThat(browser.text("#windows"))
        .contains("sets n1 aside for maintenance", "sets n2 aside for ann");
    assertThat(
            browser.driver.executeScript(
                "return [...document.querySelectorAll('#windows rect')].flatMap(e => [e.x, e.width]).map(e => Math.round(e.baseVal.valueInSpecifiedUnits / 5) * 5).join()"))
        .isEqualTo("0,25,50,25");
  }

  @Test
  void aYoungClustersAverageIsOfTheTimeThatIsKnown() {
    scene.join("n1", "cpu=1");
    scene.running(scene.submit("ann", "name: full"), 0);

    open("/?period=30d");
    assertThat(browser.texts(".chart figcaption").getFirst())
        .contains("held on average, of the time that is known");
  }
}
