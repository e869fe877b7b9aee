package dev.candor.web.nodes;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Page;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.job.JobId;
import dev.candor.model.node.NodeState;
import dev.candor.model.window.WindowView;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** One node, the jobs that run on it, and its history. */
public record NodePage(
    NodeView node, Page<WhyView.Holder> jobs, NodeHistory history, List<WindowView> windows) {
  public static final int RESOURCES = 32;
  public static final int HISTORY = 20;
  private static final int JOBS = 100;

  public static NodePage of(Visit visit) {
    String name = name(visit);
    Page<WhyView.Holder> jobs =
        visit
            .api()
            .list(
                "/v1/nodes/{name}/jobs",
                name,
                visit.passing("cluster", "cursor").with("limit", JOBS),
                WhyView.Holder.class);
    NodeView node =
        visit.api().get("/v1/nodes/{name}", name, visit.passing("cluster"), NodeView.class);
    return new NodePage(
        node,
        jobs,
        visit
            .api()
            .get(
                "/v1/nodes/{name}/history",
                name,
                visit.passing("cluster").with("limit", HISTORY),
                NodeHistory.class),
        Windows.all(visit).stream()
            .filter(
                window ->
                    Objects.equals(window.cluster(), node.cluster())
                        && window.nodes().contains(name))
            .toList());
  }

  public static void drain(Visit visit) {
    Link query =
        visit
            .passing("cluster")
            .with("deadline", visit.field("deadline"))
            .with("reason", visit.field("reason"));
    visit.api().run("POST /v1/nodes/{name}/drain", name(visit), query, "");
    visit.goTo(Link.node(name(visit), visit.parameter("cluster")));
  }

  /** The API has then done what it can, which for a node that is down is nothing that shows. */
  public static void resume(Visit visit) {
    NodeView node =
        visit
            .api()
            .post("/v1/nodes/{name}/resume", name(visit), visit.passing("cluster"), NodeView.class);
    if (node.state() != NodeState.UP) {
      throw new ApiFailure(
          409,
          "node %s is not drained, but it takes no work until %s"
              .formatted(
                  node.name(),
                  node.state() == NodeState.DOWN || node.fault() == null
                      ? "it is connected again"
                      : "this is fixed: " + node.fault()));
    }
    visit.goTo(Link.node(node.name(), node.cluster()));
  }

  private static String name(Visit visit) {
    return Optional.ofNullable(visit.parameter("name"))
        .orElseThrow(() -> new ApiFailure(400, "name: say which node"));
  }

  /** Its latest attempts, counted by how they ended. */
  public Breakdown outcomes() {
    return Breakdown.of(
        history.attempts().stream()
            .collect(
                Collectors.groupingBy(
                    attempt -> Badge.of(attempt.termination()),
                    LinkedHashMap::new,
                    Collectors.counting())),
        badge -> badge,
        count -> Text.number((long) count));
  }

  /** As the cluster or router that serves the page names it. */
  public String jobOf(AttemptView attempt) {
    long number = AttemptId.parse(attempt.id()).job();
    return node.cluster() == null
        ? Long.toString(number)
        : new JobId(node.cluster(), number).toString();
  }

  /** Where to send a form that does this to it. */
  public String action(String verb) {
    return Link.to("/node/" + verb)
        .with("name", node.name())
        .with("cluster", node.cluster())
        .toString();
  }
}
