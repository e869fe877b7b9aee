package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A list that is cut keeps its most important rows, and says that it is cut. */
class RankingsTest extends OnScene {
  @Test
  void whoLostOneLargeAttemptComesBeforeThoseWhoLostSeveralTinyOnes() {
    scene.configure(
        "preemption: {after: 1s}, queues: {default: {}, owner: {guarantee: {cpu: 1026}}}");
    scene.join("n1", "cpu=1026");
    scene.running(scene.submit("zed", "resources: {cpu: 1000}"), 0);
    IntStream.range(0, 13)
        .forEach(user -> scene.running(scene.submit("tiny" + user, "count: 2"), 1));
    scene.running(scene.submit("boss", "queue: owner, resources: {cpu: 1026}"), 0);

    open("/preemptions?by=user");
    assertThat(browser.texts("#flows td:first-child")).hasSize(12).startsWith("boss took from zed");
    assertThat(browser.text("#flows")).contains("the 12 pairs with the most work lost, out of 14");
    assertThat(browser.texts("#lost b")).hasSize(12).startsWith("zed");
    assertThat(browser.text("#lost")).contains("the 12 with the most work lost, out of 14");
  }

  @Test
  void anOldJobThatFailsLastLeadsTheRecentFailures() {
    scene.join("n1", "cpu=2");
    scene.configure("blame_nodes: false");
    String old = scene.submit("ann", "name: long");
    for (int i = 0; i < 52; i++) {
      scene.end(scene.submit("ann", "name: short"), 0, Scene.exit(1));
    }
    scene.end(old, 0, Scene.exit(1));

    open("/");
    assertThat(browser.texts("#failures .job"))
        .containsExactly("1 long", "53 short", "52 short", "51 short", "50 short");
  }

  @Test
  void aFifthResourceThatIsBorrowedHasAColumnAndNamesStayOnOneLine() {
    scene.configure(
        "queues: {default: {}, structural-biology: {guarantee: {licence: 1}, queues: {cryo-microscopy: {}}}}");
    scene.join("n1", "cpu=64,memory=512Gi,gpu=8,fpga=2,licence=4");
    scene.running(
        scene.submit(
            "ann",
            "queue: structural-biology.cryo-microscopy, resources: {cpu: 1, memory: 1Gi, gpu: 1, licence: 3}"),
        0);

    open("/queues");
    assertThat(browser.texts(".queues thead th"))
        .containsExactly("Queue", "Jobs", "cpu", "memory", "gpu", "licence", "Standing");
    assertThat(browser.text(".queues")).contains("3, 2 borrowed");
    assertThat(browser.text(".legend")).contains("Without a column: fpga");
    assertThat(
            browser.holds(
                "[...document.querySelectorAll('.queues th a')].every(e => e.getClientRects().length === 1)"))
        .isTrue();
  }
}
