package dev.candor.web;

import static dev.candor.web.NodeFigures.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.candor.client.JobFilter;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.api.StandingView;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.waste.WasteView;
import dev.candor.web.words.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The counts and amounts on the pages of a random cluster are the API's. Those that grow with time
 * must lie between what the API says before and after. {@code -Dseed=N} tries another cluster.
 */
class FiguresTest extends OnScene {
  private static final ReportFilter ALL = ReportFilter.ALL;

  private List<JobView> jobs;
  private List<NodeView> nodes;
  private List<ReceiptView> receipts;

  @Test
  void thePagesAgreeWithTheApi() {
    BusyScene.fill(scene, Long.getLong("seed", 1));
    jobs = scene.admin.jobs(JobFilter.ALL).all().value().items();
    nodes = scene.nodeViews();
    receipts = scene.admin.preemptions(ALL).all().value().items();
    assertThat(jobs)
        .extracting(JobView::state)
        .contains(JobState.WAITING, JobState.RUNNING, JobState.FAILED);
    assertThat(receipts).isNotEmpty();

    overview();
    jobList();
    jobs.stream()
        .filter(job -> job.tasks().total() > 1 && job.startedAt() != null)
        .forEach(this::job);
    queues();
    users();
    NodeFigures figures = new NodeFigures(browser, scene, nodes);
    figures.nodeMap();
    nodes.forEach(figures::node);
    preemptions();
    waste();
    // Some tasks last ran on the node that is down.
    assertThat(browser.complaints()).allMatch(complaint -> complaint.matches(".*/output.* 503 .*"));
  }

  private void overview() {
    open("/");
    assertThat(browser.texts(".heading p"))
        .containsExactly(
            Text.count(jobs.stream().filter(job -> job.state() == JobState.RUNNING).count(), "job")
                + " running · 12 nodes");
    assertThat(browser.texts(".outage a"))
        .containsExactly("1 of 12 nodes is down", "1 of 12 nodes is draining");
    List<JobView> waiting = jobs.stream().filter(job -> job.waiting() != null).toList();
    assertThat(browser.texts(".figure"))
        .containsExactlyElementsOf(
            Stream.concat(
                    BusyScene.RESOURCES.stream()
                        .map(
                            name -> {
                              long held = sum(nodes, node -> node.used().get(name));
                              long all =
                                  sum(
                                      nodes,
                                      node ->
                                          node.state() == NodeState.DOWN
                                              ? 0
                                              : node.resources().get(name));
                              return "%s %s of %s held"
                                  .formatted(
                                      Text.percent((double) held / all),
                                      Text.amount(name, held),
                                      Text.amount(name, all));
                            }),
                    Stream.of(waiting.size() + " jobs"))
                .toList());
    assertThat(browser.texts(".reasons tbody tr"))
        .hasSize((int) waiting.stream().map(job -> job.waiting().reason()).distinct().count());
    waiting.stream()
        .collect(Collectors.groupingBy(job -> job.waiting().reason()))
        .forEach(
            (reason, same) -> {
              assertThat(browser.text("#reason-" + reason.code() + " .number"))
                  .isEqualTo(Text.count(same.size(), "job"));
              assertThat(browser.texts("#reason-" + reason.code() + " .list a"))
                  .isNotEmpty()
                  .isSubsetOf(
                      same.stream()
                          .collect(Collectors.groupingBy(JobView::queue, Collectors.counting()))
                          .entrySet()
                          .stream()
                          .map(queue -> queue.getValue() + " in " + queue.getKey())
                          .toList());
            });
    assertThat(browser.texts("#failures .id"))
        .containsExactlyElementsOf(
            jobs.stream()
                .filter(job -> job.state() == JobState.FAILED)
                .sorted(Comparator.comparing(JobView::endedAt).reversed())
                .limit(5)
                .map(JobView::id)
                .toList());
    assertThat(browser.texts("#receipts small"))
        .containsExactlyElementsOf(
            receipts.stream()
                .limit(5)
                .map(
                    receipt ->
                        "%s in %s lost %s"
                            .formatted(receipt.user(), receipt.queue(), receipt.lost()))
                .toList());
  }

  private void jobList() {
    open("/jobs");
    assertThat(browser.texts(".jobs td:is(:nth-child(-n+2), .owner, .tasks)"))
        .containsExactlyElementsOf(
            jobs.stream()
                .flatMap(
                    job ->
                        Stream.of(
                            "%s %s %s"
                                .formatted(
                                    job.id(),
                                    job.name(),
                                    Text.amounts(job.groups().getFirst().resources())),
                            job.state().code(),
                            job.user() + " " + job.queue(),
                            job.tasks().total() == 1
                                ? "1 task"
                                : "%d of %d succeeded"
                                    .formatted(job.tasks().succeeded(), job.tasks().total())))
                .toList());
    assertThat(browser.texts(".jobs .row .tag"))
        .containsExactlyElementsOf(
            jobs.stream()
                .filter(job -> job.waiting() != null)
                .map(job -> job.waiting().reason().code())
                .toList());
  }

  private void job(JobView job) {
    double before = waited(job);
    open("/jobs/" + job.id());
    assertThat(Durations.parse(browser.text("#waited h2 small")).toMillis() / 1_000.0)
        .isBetween(before - 1, waited(job) + 1);
    TaskCounts tasks = job.tasks();
    Map<String, Integer> counts =
        Map.of(
            "waiting",
            tasks.waiting(),
            "running",
            tasks.running(),
            "succeeded",
            tasks.succeeded(),
            "failed",
            tasks.failed(),
            "cancelled",
            tasks.cancelled());
    assertThat(browser.texts("#tasks .counts > span"))
        .containsExactlyInAnyOrderElementsOf(
            counts.entrySet().stream()
                .filter(state -> state.getValue() > 0)
                .map(state -> state.getValue() + " " + state.getKey())
                .toList());
    List<String> cells = browser.titles(".task-map *");
    counts.forEach(
        (state, count) ->
            assertThat(cells)
                .as("job " + job.id())
                .filteredOn(cell -> cell.endsWith(": " + state))
                .hasSize(count));
    List<AttemptView> attempts = scene.attempts(job.id());
    assertThat(browser.texts("#attempts td:is(:nth-child(2), :nth-child(4))"))
        .containsExactlyElementsOf(
            attempts.stream()
                .flatMap(
                    attempt ->
                        Stream.of(
                            attempt.node(),
                            attempt.termination() == null
                                ? "running"
                                : attempt.termination().code()))
                .toList());
    assertThat(browser.texts("#attempts tbody tr:not(:has(.tag.busy)) .number"))
        .containsExactlyElementsOf(
            attempts.stream()
                .filter(attempt -> attempt.endedAt() != null)
                .map(attempt -> Text.span(attempt.startedAt(), attempt.endedAt()))
                .toList());
  }

  private double waited(JobView job) {
    return scene.job(job.id()).waitedSeconds().values().stream()
        .mapToDouble(seconds -> seconds)
        .sum();
  }

  private void queues() {
    open("/queues");
    List<QueueView> queues = scene.admin.queues().all().value().items();
    List<String> heads = browser.texts(".queues thead th");
    List<String> columns = heads.subList(2, heads.size() - 1);
    assertThat(columns).hasSize(4);
    queues.forEach(queue -> assertThat(columns).containsAll(queue.borrowed().names()));
    assertThat(browser.titles(".queues th a"))
        .containsExactlyElementsOf(queues.stream().map(QueueView::name).toList());
    assertThat(browser.texts(".queues td:not(.number)"))
        .containsExactlyElementsOf(
            queues.stream()
                .flatMap(
                    queue ->
                        Stream.concat(
                            Stream.of(
                                "%d running %d waiting"
                                    .formatted(queue.runningJobs(), queue.waitingJobs())),
                            columns.stream().map(name -> share(queue, name))))
                .toList());
    assertNear(
        browser.texts(".queues td.number"), queues.stream().map(QueueView::standing).toList());

    BudgetView budget =
        queues.stream().flatMap(queue -> queue.budgets().stream()).findFirst().orElseThrow();
    assertThat(
            browser.texts("#budgets td.number").stream()
                .map(hours -> Double.parseDouble(hours.replace(",", ""))))
        .zipSatisfy(
            List.of(budget.spent(), budget.held(), budget.left()),
            (shown, real) ->
                assertThat(shown).isCloseTo(real.get("cpu").doubleValue() / 3_600, within(1.0)));
  }

  private static String share(QueueView queue, String name) {
    long used = queue.used().get(name);
    long borrowed = queue.borrowed().get(name);
    return Text.amount(name, used)
        + (borrowed == 0
            ? ""
            : borrowed == used
                ? ", all borrowed"
                : ", " + Text.amount(name, borrowed) + " borrowed")
        + (queue.guarantee().has(name)
            ? " guarantee " + Text.amount(name, queue.guarantee().get(name))
            : "")
        + (queue.max().has(name) ? " limit " + Text.amount(name, queue.max().get(name)) : "");
  }

  private void users() {
    record Standings(List<StandingView> items) {}
    Map<String, StandingView> standings =
        scene.get("/v1/standings", Standings.class).items().stream()
            .collect(Collectors.toMap(each -> each.user() + " " + each.queue(), each -> each));
    List<String> cells = browser.texts("#standings td:not(.bar)");
    assertThat(cells).hasSize(6 * standings.size());
    for (int row = 0; row < cells.size(); row += 6) {
      StandingView real = standings.get(cells.get(row) + " " + cells.get(row + 1));
      assertThat(cells.subList(row + 2, row + 4))
          .containsExactly(
              Text.amounts(real.used()),
              real.liveJobs() == 0
                  ? "none"
                  : real.runningJobs() + " of " + real.liveJobs() + " running");
      assertNear(cells.subList(row + 4, row + 6), List.of(real.share(), real.standing()));
    }

    // From the attempts, which the page does not read.
    Map<String, Resources> held = new TreeMap<>();
    jobs.forEach(
        job ->
            scene.attempts(job.id()).stream()
                .filter(attempt -> attempt.endedAt() == null)
                .forEach(attempt -> held.merge(job.user(), attempt.resources(), Resources::plus)));
    Function<Resources, Double> part =
        amounts ->
            BusyScene.RESOURCES.stream()
                .mapToDouble(
                    name ->
                        (double) amounts.get(name)
                            / sum(
                                nodes,
                                node ->
                                    node.state() == NodeState.DOWN
                                        ? 0
                                        : node.resources().get(name)))
                .max()
                .orElseThrow();
    assertThat(browser.texts("#holders li"))
        .containsExactlyElementsOf(
            held.entrySet().stream()
                .sorted(Comparator.comparingDouble(user -> -part.apply(user.getValue())))
                .limit(10)
                .map(
                    user ->
                        "%s holds %s %s"
                            .formatted(
                                user.getKey(),
                                Text.amounts(user.getValue()),
                                Text.percent(part.apply(user.getValue()))))
                .toList());
    assertThat(browser.text("#holders > small")).contains("10 out of " + held.size());
  }

  private void preemptions() {
    PreemptionTotals totals = scene.admin.preemptionTotals(ALL).value();
    Function<PreemptionTotals.Total, String> words =
        total ->
            "%s %s Taken: %s Work lost: %s"
                .formatted(
                    total.name(),
                    Text.count(total.attempts(), "attempt"),
                    Text.amounts(total.taken()),
                    total.lost());
    for (boolean byUser : List.of(true, false)) {
      open("/preemptions?by=" + (byUser ? "user" : "queue"));
      assertThat(browser.text(".heading p"))
          .startsWith(receipts.size() + " attempt")
          .endsWith("lost " + totals.all().lost());
      assertThat(browser.texts("#lost li"))
          .containsExactlyInAnyOrderElementsOf(
              (byUser ? totals.lostByUser() : totals.lostByQueue()).stream().map(words).toList());
      assertThat(browser.texts("#gained li"))
          .containsExactlyInAnyOrderElementsOf(
              (byUser ? totals.gainedByUser() : totals.gainedByQueue())
                  .stream().map(words).toList());
      assertThat(browser.texts("#flows tbody tr"))
          .containsExactlyInAnyOrderElementsOf(
              receipts.stream()
                  .collect(
                      Collectors.groupingBy(
                          receipt ->
                              byUser
                                  ? receipt.forUser() + " took from " + receipt.user()
                                  : receipt.forQueue() + " took from " + receipt.queue()))
                  .entrySet()
                  .stream()
                  .map(
                      pair ->
                          "%s %d %s %s"
                              .formatted(
                                  pair.getKey(),
                                  pair.getValue().size(),
                                  Text.amounts(
                                      pair.getValue().stream()
                                          .map(ReceiptView::taken)
                                          .reduce(Resources.NONE, Resources::plus)),
                                  pair.getValue().stream()
                                      .map(ReceiptView::lost)
                                      .reduce(ResourceSeconds.NONE, ResourceSeconds::plus)))
                  .toList());
    }
    assertThat(browser.texts("#receipts td.row"))
        .containsExactlyElementsOf(
            receipts.stream()
                .map(receipt -> Text.amounts(receipt.taken()) + " " + receipt.lost())
                .toList());
  }

  private void waste() {
    WasteView waste = scene.get("/v1/waste?since=2020-01-01T00:00:00Z", WasteView.class);
    open("/waste?period=1d");
    assertThat(browser.text(".heading p")).endsWith(waste.wasted().toString());
    assertThat(browser.text("main .notice"))
        .contains(waste.unmeasured() + " of " + waste.attempts());
    assertThat(browser.texts("#jobs td.row"))
        .isNotEmpty()
        .containsExactlyElementsOf(
            waste.jobs().stream()
                .flatMap(
                    job ->
                        Stream.concat(
                            Stream.of(job.held(), job.used(), job.enough())
                                .map(
                                    amounts ->
                                        job.wasted().amounts().keySet().stream()
                                            .map(name -> Quantities.words(name, amounts.get(name)))
                                            .collect(Collectors.joining(" "))),
                            Stream.of(job.wasted().toString())))
                .toList());
    assertThat(browser.texts("#users li"))
        .containsExactlyElementsOf(
            waste.users().stream()
                .map(
                    user ->
                        "%s %s %s"
                            .formatted(user.user(), Text.count(user.jobs(), "job"), user.wasted()))
                .toList());
  }

  /** A standing is shown to a hundredth, and drifts. */
  private static void assertNear(List<String> shown, List<Double> real) {
    assertThat(shown)
        .zipSatisfy(
            real,
            (text, number) ->
                assertThat(Double.parseDouble(text)).isCloseTo(number, within(0.007)));
  }
}
