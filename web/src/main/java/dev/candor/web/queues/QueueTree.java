package dev.candor.web.queues;

import dev.candor.model.api.Page;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.StandingView;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.config.QueueOrder;
import dev.candor.model.history.ActivityView;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import dev.candor.web.draw.Scale;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Slice;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queues, or one with those beneath it, and their users.
 *
 * @param resources those that have a column
 * @param holders those who hold most first
 * @param users some of them, those who have had most first
 */
public record QueueTree(
    List<String> resources,
    List<String> otherResources,
    List<Holder> holders,
    List<Row> rows,
    @Nullable String next,
    List<StandingView> users,
    int userCount) {
  public static final int HOLDERS = 10;
  private static final int QUEUES = 60;
  private static final int USERS = 50;
  private static final int RESOURCES = 4;
  private static final int DEEPEST = 5;

  /** A queue, with a share for each column. */
  public record Row(QueueView queue, List<Share> shares) {
    public int depth() {
      return (int) Math.min(DEEPEST, queue.name().chars().filter(letter -> letter == '.').count());
    }

    public String shortName() {
      return queue.name().substring(queue.name().lastIndexOf('.') + 1);
    }

    /** Those of its settings that have no column, and are not the usual ones. */
    public String terms() {
      return Stream.of(
              queue.weight() == 1
                  ? ""
                  : "weight "
                      + BigDecimal.valueOf(queue.weight()).stripTrailingZeros().toPlainString(),
              queue.pool() == null ? "" : "pool " + queue.pool(),
              queue.order() == QueueOrder.FIFO ? "fifo" : "",
              queue.preemptible() ? "" : "not preemptible",
              queue.scavenger() ? "scavenger" : "",
              queue.userMax().isEmpty()
                  ? ""
                  : "at most " + Quantities.words(queue.userMax()) + " per user",
              queue.defaultResources().isEmpty()
                  ? ""
                  : "tasks get " + Quantities.words(queue.defaultResources()) + " by default")
          .filter(badge -> !badge.isEmpty())
          .collect(Collectors.joining(" · "));
    }

    public String jobs(String states) {
      return Link.to("/jobs")
          .with("queue", queue.name())
          .with("cluster", queue.cluster())
          .with("state", states)
          .toString();
    }
  }

  /** What a queue holds of one resource. */
  public record Share(
      String resource,
      long used,
      long guarantee,
      @Nullable Long limit,
      long borrowed,
      Scale scale) {}

  /** What one user holds in all these queues, and the largest part of any resource that this is. */
  public record Holder(String user, Resources held, double share) {}

  /** A page may begin amid a family, whose members then need their whole names. */
  public boolean showsParentOf(QueueView child) {
    String parent = child.name().substring(0, Math.max(0, child.name().lastIndexOf('.')));
    return rows.stream()
        .map(Row::queue)
        .anyMatch(
            queue ->
                queue.name().equals(parent) && Objects.equals(queue.cluster(), child.cluster()));
  }

  public int budgetCount() {
    return rows.stream().mapToInt(row -> row.queue().budgets().size()).sum();
  }

  /** Those that run out soonest come first. */
  public List<BudgetView> budgets() {
    return rows.stream()
        .map(Row::queue)
        .flatMap(queue -> queue.budgets().stream().map(budget -> budget.on(queue.cluster())))
        .sorted(
            Comparator.comparing(
                budget -> Objects.requireNonNullElse(budget.runsOutAt(), Instant.MAX)))
        .limit(USERS)
        .toList();
  }

  public static QueueTree of(Visit visit) {
    Api api = visit.api();
    String top = visit.parameter("queue");
    List<QueueView> all =
        api.list("/v1/queues", visit.passing("cluster").with("limit", Api.MOST), QueueView.class)
            .items();
    Page<QueueView> queues =
        Slice.of(
            all.stream().filter(queue -> top == null || Names.isWithin(queue.name(), top)).toList(),
            visit.parameter("cursor"),
            QUEUES);
    List<ActivityView.Sample> samples =
        api.get(
                "/v1/activity",
                "",
                visit.passing("cluster").with("period", "1m"),
                ActivityView.class)
            .samples();
    Resources capacity = samples.isEmpty() ? Resources.NONE : samples.getLast().load().capacity();
    Resources promised =
        all.stream().map(QueueView::guarantee).reduce(Resources.NONE, Resources::overriddenBy);
    List<String> resources = columns(all, capacity.plus(promised));
    String user = visit.parameter("user");
    List<StandingView> users =
        api
            .list(
                "/v1/standings",
                visit.passing("cluster", "queue").with("limit", Api.MOST),
                StandingView.class)
            .items()
            .stream()
            .filter(standing -> user == null || user.equals(standing.user()))
            .sorted(Comparator.comparingDouble(StandingView::standing).reversed())
            .toList();
    return new QueueTree(
        resources,
        capacity.plus(promised).withoutZeros().names().stream()
            .filter(name -> !resources.contains(name))
            .toList(),
        holders(users, capacity),
        queues.items().stream()
            .map(
                queue ->
                    new Row(
                        queue,
                        resources.stream()
                            .map(name -> share(queue, name, capacity.get(name)))
                            .toList()))
            .toList(),
        queues.next(),
        users.subList(0, Math.min(USERS, users.size())),
        users.size());
  }

  /** Those that some queue has borrowed come first, and then those in use. */
  private static List<String> columns(List<QueueView> queues, Resources known) {
    List<String> usual = Text.leading(known, Integer.MAX_VALUE);
    Set<String> over = new HashSet<>();
    Set<String> used = new HashSet<>();
    for (QueueView queue : queues) {
      used.addAll(queue.used().withoutZeros().names());
      over.addAll(queue.borrowed().names());
    }
    return usual.stream()
        .sorted(
            Comparator.comparingInt(name -> over.contains(name) ? 0 : used.contains(name) ? 1 : 2))
        .limit(RESOURCES)
        .sorted(Comparator.comparingInt(usual::indexOf))
        .toList();
  }

  private static List<Holder> holders(List<StandingView> standings, Resources capacity) {
    Map<String, Resources> held = new TreeMap<>();
    standings.forEach(each -> held.merge(each.user(), each.used().withoutZeros(), Resources::plus));
    return held.entrySet().stream()
        .filter(user -> !user.getValue().isEmpty())
        .map(user -> new Holder(user.getKey(), user.getValue(), share(user.getValue(), capacity)))
        .sorted(Comparator.comparingDouble(Holder::share).reversed())
        .toList();
  }

  private static double share(Resources held, Resources capacity) {
    return held.names().stream()
        .filter(name -> capacity.get(name) > 0)
        .mapToDouble(name -> (double) held.get(name) / capacity.get(name))
        .max()
        .orElse(0);
  }

  private static Share share(QueueView queue, String resource, long capacity) {
    long used = queue.used().get(resource);
    long guarantee = queue.guarantee().get(resource);
    return new Share(
        resource,
        used,
        guarantee,
        queue.max().has(resource) ? queue.max().get(resource) : null,
        queue.borrowed().get(resource),
        new Scale((double) Math.max(capacity, Math.max(used, guarantee))));
  }
}
