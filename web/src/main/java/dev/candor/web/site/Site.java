package dev.candor.web.site;

import dev.candor.model.api.Problem;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.InnerApi;
import dev.candor.server.http.Logins;
import dev.candor.server.http.Website;
import dev.candor.web.clusters.ClustersPage;
import dev.candor.web.jobs.JobActions;
import dev.candor.web.jobs.JobList;
import dev.candor.web.jobs.JobPage;
import dev.candor.web.jobs.WhyPanel;
import dev.candor.web.nodes.NodeMap;
import dev.candor.web.nodes.NodePage;
import dev.candor.web.overview.Overview;
import dev.candor.web.preemptions.Receipts;
import dev.candor.web.queues.QueueTree;
import dev.candor.web.render.Assets;
import dev.candor.web.render.Templates;
import dev.candor.web.visit.Visit;
import dev.candor.web.waste.WastePage;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every page, by its address. */
public final class Site implements Website {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
  private static final Pattern JOB = Pattern.compile("/jobs/([\\w-]+)(/[\\w-]+)?");

  @Override
  public void serve(Context context, InnerApi api, Logins logins) {
    protect(context);
    LoginPages entrance = new LoginPages(context, logins);
    Matcher job = JOB.matcher(context.path());
    boolean aboutJob = job.matches();
    String request =
        (context.method().equals(HandlerType.HEAD) ? "GET" : context.method().name())
            + " "
            + (aboutJob ? "/jobs/ID" + Objects.toString(job.group(2), "") : context.path());
    if (request.startsWith("GET /assets/")) {
      Assets.Asset asset = Assets.at(context.path()).orElseThrow(() -> unknown(context));
      context.header("Cache-Control", "max-age=31536000, immutable");
      Visit.send(context, asset.mediaType(), asset.text());
    } else if (request.equals("GET /login")) {
      entrance.followLink();
    } else if (request.equals("GET " + LoginPages.TO_PROVIDER)) {
      entrance.leaveForProvider();
    } else if (request.equals("GET " + LoginPages.FROM_PROVIDER)) {
      entrance.returnFromProvider();
    } else if (request.equals("POST /login")) {
      entrance.logIn();
    } else {
      Visit visit = entrance.admit(api);
      String id = aboutJob ? job.group(1) : "";
      switch (request) {
        case "POST /logout" -> entrance.logOut();
        case "GET /" -> visit.show("overview", Overview.of(visit));
        case "GET /jobs" -> JobList.show(visit);
        case "GET /jobs/ID" -> visit.show("jobs/job", JobPage.of(visit, id));
        case "GET /jobs/ID/why" -> visit.show("jobs/why", WhyPanel.of(visit, id));
        case "GET /jobs/ID/output" -> JobActions.output(visit, id);
        case "POST /jobs/ID/cancel", "POST /jobs/ID/hold", "POST /jobs/ID/release" ->
            JobActions.change(visit, id, job.group(2));
        case "POST /jobs/ID/cancel-tasks" -> JobActions.cancelTasks(visit, id);
        case "POST /jobs/ID/retry" -> JobActions.retry(visit, id);
        case "POST /jobs/ID/remedy" -> JobActions.remedy(visit, id);
        case "GET /queues" -> visit.show("queues/tree", QueueTree.of(visit));
        case "GET /nodes" -> visit.show("nodes/map", NodeMap.of(visit));
        case "GET /node" -> visit.show("nodes/node", NodePage.of(visit));
        case "POST /node/drain" -> NodePage.drain(visit);
        case "POST /node/resume" -> NodePage.resume(visit);
        case "GET /preemptions" -> visit.show("preemptions", Receipts.of(visit));
        case "GET /waste" -> visit.show("waste", WastePage.of(visit));
        case "GET /clusters" -> visit.show("clusters", ClustersPage.of(visit));
        case "POST /clusters/drain" -> ClustersPage.change(visit, "drain");
        case "POST /clusters/resume" -> ClustersPage.change(visit, "resume");
        default -> throw unknown(context);
      }
    }
  }

  @Override
  public void refuse(Context context, Problem problem) {
    protect(context);
    context.status(problem.status());
    boolean unreadable = problem.status() == 413 || problem.status() == 415;
    String html =
        problem.status() == 401
            ? LoginPages.form(context, problem)
            : Templates.fill(
                "problem",
                Map.of("problem", problem, "back", unreadable ? "/" : Visit.back(context, "/")));
    Visit.send(context, Visit.HTML, html);
  }

  private static void protect(Context context) {
    context.header("Content-Security-Policy", POLICY);
    context.header("Referrer-Policy", "same-origin");
    context.header("Cross-Origin-Resource-Policy", "same-origin");
  }

  private static ApiFailure unknown(Context context) {
    return new ApiFailure(404, "there is no page " + Words.quote(context.path()));
  }
}
