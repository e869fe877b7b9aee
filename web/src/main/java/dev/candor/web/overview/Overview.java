package dev.candor.web.overview;

import dev.candor.model.api.JobView;
import dev.candor.model.api.LoadView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.history.ActivityView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import dev.candor.model.window.WindowView;
import dev.candor.web.draw.Chart;
import dev.candor.web.draw.Meter;
import dev.candor.web.nodes.Windows;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The first page.
 *
 * @param setAside how many nodes are in an open window
 * @param uses empty while there is no node
 * @param waits the commonest reason first
 */
public record Overview(
    String period,
    LoadView load,
    Map<NodeState, Integer> nodes,
    long setAside,
    List<Use> uses,
    Chart backlog,
    List<Waiting> waits,
    boolean anyJob,
    List<JobView> failures,
    List<ReceiptView> receipts) {

  public static final List<String> PERIODS = List.of("10m", "1h", "6h", "1d", "7d", "30d");

  private static final int MOST_RESOURCES = 7;
  private static final int RECENT = 5;
  private static final int STEPS = ActivityView.STEPS + 1;

  /** One resource, at present and over the period. */
  public record Use(Meter now, Chart chart) {}

  /**
   * The jobs that wait for one reason.
   *
   * @param queues with the most of them first
   */
  public record Waiting(WaitReason reason, int jobs, List<ActivityView.Waiting> queues) {}

  public static Overview of(Visit visit) {
    boolean chosen = visit.parameter("period") != null;
    String period = chosen ? visit.choice("period", PERIODS) : "1h";
    ActivityView activity = activity(visit, period);
    if (!chosen && activity.samples().size() < STEPS / 6) {
      period = PERIODS.getFirst(); // A cluster that is minutes old would fill only a sliver.
      activity = activity(visit, period);
    }
    // A federation may have no cluster to tell of.
    List<LoadView> loads =
        activity.samples().isEmpty()
            ? List.of(new LoadView(0, Resources.NONE, Resources.NONE, 0, 0))
            : activity.samples().stream().map(ActivityView.Sample::load).toList();
    LoadView now = loads.getLast();
    int first = STEPS - loads.size();
    Link recent = visit.passing("cluster").with("limit", RECENT);
    Api api = visit.api();
    return new Overview(
        period,
        now,
        activity.nodes(),
        Windows.all(visit).stream()
            .filter(window -> window.state() == WindowView.State.OPEN)
            .flatMap(window -> window.nodes().stream().map(node -> window.cluster() + " " + node))
            .distinct()
            .count(),
        Meter.of(now.used(), now.capacity(), MOST_RESOURCES).stream()
            .map(meter -> use(meter, first, loads))
            .toList(),
        Chart.ofWaiting(
            first, STEPS, loads.stream().map(load -> (double) load.waitingJobs()).toList()),
        waits(activity.waiting()),
        now.runningJobs() + now.waitingJobs() > 0
            || !api.list("/v1/jobs", recent.with("limit", 1), JobView.class).items().isEmpty(),
        api.list("/v1/failures", recent, JobView.class).items(),
        api.list("/v1/preemptions", recent, ReceiptView.class).items());
  }

  private static ActivityView activity(Visit visit, String period) {
    return visit
        .api()
        .get(
            "/v1/activity",
            "",
            visit.passing("cluster").with("period", period),
            ActivityView.class);
  }

  private static Use use(Meter now, int first, List<LoadView> loads) {
    String name = now.resource();
    return new Use(
        now,
        Chart.ofUse(
            name,
            first,
            STEPS,
            loads.stream().map(load -> (double) load.used().get(name)).toList(),
            loads.stream().map(load -> (double) load.capacity().get(name)).toList()));
  }

  private static List<Waiting> waits(List<ActivityView.Waiting> counts) {
    return counts.stream()
        .sorted(Comparator.comparingInt(ActivityView.Waiting::jobs).reversed())
        .collect(
            Collectors.groupingBy(ActivityView.Waiting::reason, TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            same ->
                new Waiting(
                    same.getKey(),
                    same.getValue().stream().mapToInt(ActivityView.Waiting::jobs).sum(),
                    same.getValue()))
        .sorted(Comparator.comparingInt(Waiting::jobs).reversed())
        .toList();
  }
}
