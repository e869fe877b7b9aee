package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.History;
import dev.candor.model.resource.Resources;
import dev.candor.model.time.ClockSteps;
import dev.candor.model.waste.RightSize;
import dev.candor.scheduler.Inspector;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Period;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.server.usage.UsageReport;
import dev.candor.server.usage.WasteReport;
import dev.candor.store.UsageFilter;
import dev.candor.store.UsageSum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reports on a period of the cluster's past. */
record UsageRoutes(Services services) {
  /** A row takes up to 1 KiB while it is sent, and all may take an eighth of the heap. */
  private static final int LARGEST_HISTORY =
      (int) Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8 / 1_024 / 1_000 * 1_000);

  List<Route> routes() {
    return List.of(
        Route.get("/v1/waste", READERS, this::waste, "since", "until", "queue", "user", "limit")
            .costing(Cost.REPORT),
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
                services.store().forecasts(filter),
                services.loop().ask(Commands.read(Inspector::queues)).stream()
                    .flatMap(queue -> queue.budgets().stream())
                    .filter(budget -> budget.concerns(filter.queue(), filter.user()))
                    .map(budget -> budget.on(call.caller().cluster()))
                    .toList()));
  }

  private void waste(Call call) {
    Query query = call.query();
    long now = services.clock().millis();
    Period period = Period.of(query, now);
    boolean running = period.since() == null;
    if (running && query.time("until") != null) {
      throw new ApiFailure(400, "until: give since too, or neither for what runs now");
    }
    int limit = query.limit(100);
    Map<AttemptId, Usage> live = services.loop().ask(Commands.usage());
    long since = Math.min(Math.max(period.start(), services.store().prunedTo()), period.until());
    WasteReport report = new WasteReport(running ? null : since, period.until(), now, live);
    UsageFilter filter =
        new UsageFilter(since, period.until(), query.name("queue"), query.name("user"));
    if (!services.store().measuredAttempts(filter, running, LARGEST_HISTORY, report::add)) {
      throw new ApiFailure(
          400,
          "that is more than %s attempts; ask for a shorter period, or for one queue or user"
              .formatted(LARGEST_HISTORY));
    }
    call.reply(report.view(services.loop().ask(Commands.read(Inspector::load)).capacity(), limit));
  }

  private void history(Call call) {
    Period period = Period.of(call.query(), services.clock().millis());
    // This also waits for the commits of the period.
    Map<AttemptId, Usage> live = services.loop().ask(Commands.usage());
    long now = services.clock().millis();

    long prunedTo = services.store().prunedTo();
    if (prunedTo > 0 && period.until() <= prunedTo) {
      throw new ApiFailure(
          410,
          "the history before %s has been deleted (retention); ask for a later period"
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
    call.stream(
        () ->
            history(
                since,
                period.until(),
                attempt ->
                    RightSize.used(
                        attempt.resources(),
                        live.getOrDefault(attempt.id(), Usage.UNMEASURED),
                        now - attempt.startedAt(),
                        null)));
  }

  private History history(long since, long until, Function<Attempt, Resources> live) {
    return services
        .store()
        .history(since, until, LARGEST_HISTORY, live)
        .orElseThrow(
            () ->
                new ApiFailure(
                    400,
                    "the period has more than %s jobs, attempts and changes of nodes; ask for a shorter one, or give the server a larger heap"
                        .formatted(LARGEST_HISTORY)));
  }
}
