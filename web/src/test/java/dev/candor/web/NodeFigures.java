package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.NodeView;
import dev.candor.model.api.WhyView;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.node.NodeState;
import dev.candor.web.words.Text;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The part of {@link FiguresTest} that is about the pages of nodes. */
record NodeFigures(Browser browser, Scene scene, List<NodeView> nodes) {
  private static long free(NodeView node, String name) {
    return node.state() != NodeState.UP ? 0 : unheld(node, name) - reserved(node, name);
  }

  private static long unheld(NodeView node, String name) {
    return node.resources().get(name) - node.used().get(name);
  }

  private static long reserved(NodeView node, String name) {
    return node.reserved() == null || node.state() != NodeState.UP
        ? 0
        : node.reserved().resources().get(name);
  }

  void nodeMap() {
    browser.driver.get(scene.server.address() + "/nodes");
    assertThat(browser.text(".heading p")).isEqualTo("10 up · 1 draining · 1 down");
    assertThat(browser.texts(".rooms > *"))
        .containsExactlyElementsOf(
            BusyScene.RESOURCES.stream()
                .flatMap(
                    name -> {
                      long free = sum(nodes, node -> free(node, name));
                      long idle = sum(nodes, node -> node.running() == 0 ? free(node, name) : 0);
                      long largest =
                          nodes.stream().mapToLong(node -> free(node, name)).max().orElseThrow();
                      return Stream.of(
                          name,
                          (part(name, sum(nodes, node -> node.used().get(name)), "held")
                                  + part(name, sum(nodes, node -> reserved(node, name)), "reserved")
                                  + part(name, free - idle, "scattered")
                                  + part(name, idle, "idle")
                                  + part(
                                      name,
                                      sum(
                                          nodes,
                                          node ->
                                              node.state() == NodeState.UP
                                                  ? 0
                                                  : unheld(node, name)),
                                      "unavailable"))
                              .strip(),
                          free == 0
                              ? "none is free"
                              : "%s free at most %s on one node"
                                  .formatted(Text.amount(name, free), Text.amount(name, largest)));
                    })
                .toList());
    for (NodeView node : nodes) {
      List<String> tile = browser.texts(".tile[href$='=" + node.name() + "'] > span");
      assertThat(tile).hasSizeGreaterThan(2);
      for (int at = 0; at < tile.size(); at += 2) {
        String name = tile.get(at);
        assertThat(tile.get(at + 1))
            .isEqualTo(
                Stream.of(
                        part(name, free(node, name), "free"),
                        part(name, reserved(node, name), "reserved"),
                        part(name, unheld(node, name), "unavailable"),
                        "full")
                    .filter(words -> !words.isEmpty())
                    .findFirst()
                    .orElseThrow()
                    .strip());
      }
    }
  }

  private static String part(String name, long amount, String word) {
    return amount == 0 ? "" : " " + Text.amount(name, amount) + " " + word;
  }

  void node(NodeView node) {
    record Holders(List<WhyView.Holder> items) {}
    browser.driver.get(scene.server.address() + "/node?name=" + node.name());
    assertThat(browser.texts(".meters > :nth-child(3n)"))
        .zipSatisfy(
            BusyScene.RESOURCES.stream().filter(name -> node.resources().get(name) > 0).toList(),
            (shown, name) ->
                assertThat(shown)
                    .startsWith(
                        "%s of %s held"
                            .formatted(
                                Text.amount(name, node.used().get(name)),
                                Text.amount(name, node.resources().get(name))))
                    .contains(
                        part(name, free(node, name), "free"),
                        part(name, reserved(node, name), "reserved")));
    assertThat(browser.text("main"))
        .containsPattern("What runs here\\s+" + Text.count(node.running(), "task"));
    assertThat(browser.texts(".holders small"))
        .containsExactlyElementsOf(
            scene.get("/v1/nodes/" + node.name() + "/jobs", Holders.class).items().stream()
                .map(
                    job ->
                        "%s in %s holds %s%s"
                            .formatted(
                                job.user(),
                                job.queue(),
                                Text.amounts(job.resources()),
                                job.tasks() == 1 ? "" : " in " + job.tasks() + " tasks"))
                .toList());
    NodeHistory history = scene.admin.nodeHistory(node.name(), 20).value();
    assertThat(browser.texts("#health li b").stream().mapToInt(Integer::parseInt).sum())
        .isEqualTo(history.attempts().size());
    assertThat(browser.texts("#failures li")).hasSameSizeAs(history.failures());
  }

  static long sum(List<NodeView> nodes, ToLongFunction<NodeView> amount) {
    return nodes.stream().mapToLong(amount).sum();
  }
}
