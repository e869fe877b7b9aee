package dev.candor.web.jobs;

import dev.candor.model.api.JobView;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;

/** What the buttons of a job's page do. */
public final class JobActions {
  private JobActions() {}

  /** The ending is that of the API's route, such as {@code /cancel}. */
  public static void change(Visit visit, String id, String ending) {
    visit.api().run("POST /v1/jobs/{id}" + ending, id, Link.to(""), "");
    visit.goBack(Link.job(id));
  }

  public static void cancelTasks(Visit visit, String id) {
    String tasks = visit.field("task");
    if (tasks == null) {
      throw new ApiFailure(400, "name the tasks to cancel, such as 3,5-7");
    }
    visit.api().run("POST /v1/jobs/{id}/cancel", id, Link.to("").with("task", tasks), "");
    visit.goBack(Link.job(id));
  }

  public static void retry(Visit visit, String id) {
    JobView again =
        visit
            .api()
            .post(
                "/v1/jobs/{id}/retry",
                id,
                Link.to("").with("task", visit.field("task")),
                JobView.class);
    visit.goTo(Link.job(again.id()));
  }

  public static void remedy(Visit visit, String id) {
    Api api = visit.api();
    visit
        .fields("change")
        .forEach(change -> api.run("PATCH /v1/jobs/{id}", id, Link.to(""), change));
    visit
        .fields("release")
        .forEach(job -> api.run("POST /v1/jobs/{id}/release", job, Link.to(""), ""));
    Link cluster = Link.to("").with("cluster", Link.clusterOf(id));
    visit
        .fields("resume")
        .forEach(node -> api.run("POST /v1/nodes/{name}/resume", node, cluster, ""));
    visit.goTo(Link.job(id));
  }

  public static void output(Visit visit, String id) {
    visit
        .api()
        .run(
            "GET /v1/jobs/{id}/logs",
            id,
            visit.passing("task", "attempt", "stream", "offset", "tail"),
            "");
  }
}
