package dev.candor.web.nodes;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Page;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.job.JobId;
import dev.candor.model.window.WindowView;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** One node, the jobs that run on it, and its history. */
public record NodePage(
    NodeView node, Page<WhyView.Holder> jobs, NodeHistory history, List<WindowView> windows) {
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
            .get("/v1/nodes/{name}/history", name, visit.passing("cluster"), NodeHistory.class),
        NodeMap.windows(visit).stream()
            .filter(
                window ->
                    Objects.equals(window.cluster(), node.cluster())
                        && window.nodes().contains(name))
            .toList());
  }

  public static void drain(Visit visit) {
    change(
        visit,
        "drain",
        visit
            .passing("cluster")
            .with("deadline", visit.field("deadline"))
            .with("reason", visit.field("reason")));
  }

  public static void resume(Visit visit) {
    change(visit, "resume", visit.passing("cluster"));
  }

  private static void change(Visit visit, String verb, Link query) {
    visit.api().run("POST /v1/nodes/{name}/" + verb, name(visit), query, "");
    visit.goTo(Link.node(name(visit), visit.parameter("cluster")));
  }

  private static String name(Visit visit) {
    return Optional.ofNullable(visit.parameter("name"))
        .orElseThrow(() -> new ApiFailure(400, "name: say which node"));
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
