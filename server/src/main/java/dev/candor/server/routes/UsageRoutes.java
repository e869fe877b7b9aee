package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.History;
import dev.candor.model.time.ClockSteps;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Period;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.server.usage.UsageReport;
import dev.candor.store.UsageFilter;
import dev.candor.store.UsageSum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reports on a period of the cluster's past. */
record UsageRoutes(Services services) {
  /** A row takes up to 1 KiB while it is sent, and all may take an eighth of the heap. */
  private static final int LARGEST_HISTORY =
      (int) Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8 / 1_024 / 1_000 * 1_000);

  List<Route> routes() {
    return List.of(
        Route.get("/v1/usage", READERS, this::usage, "since", "until", "queue", "user")
            .costing(Cost.REPORT),
        Route.get("/v1/history", READERS, this::history, "since", "until").costing(Cost.REPORT));
  }

  private void usage(Call call) {
    Query query = call.query();
    // The time is read first, so that the loop's reply comes after the commit of all before it.
    long now = services.clock().millis();
    Period period = Period.of(query, now);
    Map<AttemptId, Usage> live = services.loop().ask(Commands.usage());
    UsageFilter filter =
        new UsageFilter(period.start(), period.until(), query.name("queue"), query.name("user"))
            .widenedBefore(services.store().prunedTo());
    List<UsageSum> sums = new ArrayList<>(services.store().usage(filter, live, now));
    for (ClockSteps.Step step : query.steps().steps()) {
      long from = Math.max(filter.since(), step.at() - step.skipped());
      long to = Math.min(filter.until(), step.at());
      if (from < to) {
        UsageFilter skipped = new UsageFilter(from, to, filter.queue(), filter.user());
        services.store().usage(skipped, live, now).forEach(sum -> sums.add(sum.undone()));
      }
    }
    call.reply(
        new UsageReport(sums, filter.queue())
            .view(
                period.since() == null ? null : Instant.ofEpochMilli(filter.since()),
                Instant.ofEpochMilli(filter.until()),
                services.store().forecasts(filter)));
  }

  private void history(Call call) {
    Period period = Period.of(call.query(), services.clock().millis());
    services.loop().ask(Commands.config()); // Only to wait for the commits of the period.

    long prunedTo = services.store().prunedTo();
    if (prunedTo > 0 && period.until() <= prunedTo) {
      throw new ApiFailure(
          410,
          "retention has pruned the history before %s; ask for a later period"
              .formatted(Instant.ofEpochMilli(call.query().steps().name(prunedTo))));
    }
    // All its moments are named as of its end, and so the first is to be understood too.
    ClockSteps steps = call.query().steps();
    long since =
        period.since() == null
            ? 0
            : period.start()
                + steps.name(period.start())
                - steps.name(period.start(), period.until());
    call.stream(() -> history(since, period.until()));
  }

  private History history(long since, long until) {
    return services
        .store()
        .history(since, until, LARGEST_HISTORY)
        .orElseThrow(
            () ->
                new ApiFailure(
                    400,
                    "the period has more than %s jobs, attempts and changes of nodes; ask for a shorter one, or give the server a larger heap"
                        .formatted(LARGEST_HISTORY)));
  }
}
