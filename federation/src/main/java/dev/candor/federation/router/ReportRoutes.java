package dev.candor.federation.router;

import static dev.candor.federation.calls.ClusterRequest.CLUSTER;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.model.api.MissingCluster;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.UsageView;
import dev.candor.model.history.ActivityView;
import dev.candor.model.node.NodeState;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.usage.UsageReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reports that are added up over all clusters. Queues and users of the same name count as one.
 */
record ReportRoutes(Federation federation) {
  List<Route> routes() {
    return List.of(
        route("/v1/usage", UsageView.class, ReportRoutes::usage),
        route("/v1/preemptions/totals", PreemptionTotals.class, ReportRoutes::totals),
        Route.get("/v1/activity", READERS, this::activity, "period", CLUSTER).costing(Cost.LIST));
  }

  /** Samples are paired from the present backwards, since a younger cluster has fewer. */
  private void activity(Call call) {
    FanOut parts =
        FanOut.of(
            FanOut.scope(call, federation.members()),
            member ->
                federation.clusters.call(
                    ClusterApi::read, ClusterRequest.like(call, member, "/v1/activity")));
    Map<Integer, ActivityView.Sample> samples = new TreeMap<>();
    Map<List<?>, ActivityView.Waiting> waiting = new LinkedHashMap<>();
    Map<NodeState, Integer> nodes = new EnumMap<>(NodeState.class);
    for (ActivityView part : parts.as(ActivityView.class)) {
      part.nodes().forEach((state, count) -> nodes.merge(state, count, Integer::sum));
      int place = -part.samples().size();
      for (ActivityView.Sample sample : part.samples()) {
        samples.merge(
            place++,
            sample,
            (one, other) -> new ActivityView.Sample(one.at(), one.load().plus(other.load())));
      }
      for (ActivityView.Waiting some : part.waiting()) {
        waiting.merge(
            List.of(some.queue(), some.reason()),
            some,
            (one, other) ->
                new ActivityView.Waiting(one.queue(), one.reason(), one.jobs() + other.jobs()));
      }
    }
    parts.reply(
        call,
        new ActivityView(List.copyOf(samples.values()), List.copyOf(waiting.values()), nodes));
  }

  private <T> Route route(String path, Class<T> type, Function<List<T>, T> sum) {
    return Route.get(
            path,
            READERS,
            call -> {
              FanOut parts =
                  FanOut.of(
                      FanOut.scope(call, federation.members()),
                      member ->
                          federation.clusters.call(
                              ClusterApi::report, ClusterRequest.like(call, member, path)));
              if (parts.bodies().isEmpty()) {
                throw parts.missing().isEmpty()
                    ? new ApiFailure(409, "the federation has no cluster to report on")
                    : new ApiFailure(
                        503,
                        "no cluster can report: "
                            + parts.missing().stream()
                                .map(MissingCluster::message)
                                .collect(Collectors.joining("; ")));
              }
              parts.reply(call, sum.apply(parts.as(type)));
            },
            "since",
            "until",
            "queue",
            "user",
            CLUSTER)
        .costing(Cost.REPORT);
  }

  static UsageView usage(List<UsageView> parts) {
    List<UsageView.Forecasts> forecasts = parts.stream().map(UsageView::forecasts).toList();
    return new UsageView(
        moments(parts, UsageView::since).min(Comparator.naturalOrder()).orElse(null),
        moments(parts, UsageView::until).max(Comparator.naturalOrder()).orElseThrow(),
        UsageReport.sum(parts.stream().map(UsageView::all).toList(), true),
        byName(
            parts, UsageView::queues, UsageView.Total::name, same -> UsageReport.sum(same, true)),
        byName(
            parts, UsageView::users, UsageView.Total::name, same -> UsageReport.sum(same, false)),
        new UsageView.Forecasts(
            forecasts.stream().mapToLong(UsageView.Forecasts::count).sum(),
            middle(forecasts, UsageView.Forecasts::medianErrorSeconds, UsageView.Forecasts::count),
            middle(
                forecasts,
                UsageView.Forecasts::medianSignedErrorSeconds,
                UsageView.Forecasts::count),
            forecasts.stream().mapToLong(UsageView.Forecasts::countByLimits).sum(),
            middle(
                forecasts,
                UsageView.Forecasts::medianErrorByLimitsSeconds,
                UsageView.Forecasts::countByLimits)),
        parts.stream().flatMap(part -> part.budgets().stream()).toList());
  }

  /**
   * Medians do not add up, so this is the median of the clusters' own, each counted as often as it
   * has forecasts.
   */
  private static @Nullable Double middle(
      List<UsageView.Forecasts> parts,
      Function<UsageView.Forecasts, @Nullable Double> median,
      ToLongFunction<UsageView.Forecasts> count) {
    List<Double> all = new ArrayList<>();
    for (UsageView.Forecasts part : parts) {
      Double value = median.apply(part);
      if (value != null) {
        all.addAll(Collections.nCopies(Math.toIntExact(count.applyAsLong(part)), value));
      }
    }
    Collections.sort(all);
    return all.isEmpty() ? null : all.get(all.size() / 2);
  }

  static PreemptionTotals totals(List<PreemptionTotals> parts) {
    return new PreemptionTotals(
        sum(parts.stream().map(PreemptionTotals::all).toList()),
        byName(
            parts, PreemptionTotals::lostByQueue, PreemptionTotals.Total::name, ReportRoutes::sum),
        byName(
            parts,
            PreemptionTotals::gainedByQueue,
            PreemptionTotals.Total::name,
            ReportRoutes::sum),
        byName(
            parts, PreemptionTotals::lostByUser, PreemptionTotals.Total::name, ReportRoutes::sum),
        byName(
            parts, PreemptionTotals::gainedByUser, PreemptionTotals.Total::name, ReportRoutes::sum),
        moments(parts, PreemptionTotals::prunedBefore).max(Comparator.naturalOrder()).orElse(null));
  }

  private static PreemptionTotals.Total sum(List<PreemptionTotals.Total> same) {
    return same.stream().reduce(PreemptionTotals.Total::plus).orElseThrow();
  }

  private static <P> Stream<Instant> moments(List<P> parts, Function<P, @Nullable Instant> moment) {
    return parts.stream().flatMap(part -> Stream.ofNullable(moment.apply(part)));
  }

  private static <P, T> List<T> byName(
      List<P> parts,
      Function<P, List<T>> totals,
      Function<T, String> name,
      Function<List<T>, T> sum) {
    return parts.stream()
        .flatMap(part -> totals.apply(part).stream())
        .collect(Collectors.groupingBy(name, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(sum)
        .toList();
  }
}
