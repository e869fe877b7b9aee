package dev.candor.federation.member;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.LoadView;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.server.routes.Services;
import dev.candor.simulator.forecast.Budget;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Tries a job file on a copy of the scheduler, for a router that has yet to choose a cluster. */
record OfferRoute(Services services) {
  /** Every submit may wait this long, so it is far less than a dry run gets. */
  private static final Duration TIME = Duration.ofMillis(250);

  Route route() {
    return Route.post(Offer.PATH, Route.Access.USERS, this::offer, "forecast")
        .costing(Cost.FORECAST);
  }

  private void offer(Call call) {
    Caller caller = call.caller();
    if (caller.cluster() == null) {
      throw new ApiFailure(403, "only a router may ask for an offer; submit with dry_run instead");
    }
    JobFile file = JobFile.parse(call.body());
    // Earlier jobs settle the home by themselves, and have no bearing on whether these fit.
    Set<String> names = file.names();
    List<JobSpec> specs =
        file.jobs().stream()
            .map(
                job ->
                    job.withNameAndAfter(
                        job.name(),
                        job.after().stream().filter(other -> names.contains(other.job())).toList()))
            .toList();
    Submitter submitter = new Submitter(caller.user(), caller.isAdmin(), null);
    Budget budget = "true".equals(call.query().name("forecast")) ? Budget.of(TIME) : Budget.none();
    DryRunView play;
    try {
      play =
          services
              .advisers()
              .dryRunWithin(
                  budget, caller.naming(), adviser -> adviser.submit(specs, submitter, Map.of()));
    } catch (Refusal refusal) {
      throw ApiFailure.of(refusal, file.line(refusal.job(), refusal.key()));
    }
    List<DryRunView.Start> first =
        IntStream.range(0, specs.size())
            .filter(
                job ->
                    specs.get(job).after().isEmpty()
                        && specs.get(job).options().notBefore() == null
                        && !specs.get(job).options().hold())
            .mapToObj(play.jobs()::get)
            .toList();
    // The notes on a submit are its warnings.
    call.reply(offer(play.notes(), first, services.loop().ask(Commands.read(Inspector::load))));
  }

  private Offer offer(List<String> warnings, List<DryRunView.Start> jobs, LoadView load) {
    if (!warnings.isEmpty()) {
      return new Offer(Offer.Fit.NEVER, warnings.getFirst(), null, load);
    }
    long latest = 0;
    for (DryRunView.Start job : jobs) {
      Instant start = job.estimatedStart();
      if (job.reason() == WaitReason.NODES_UNAVAILABLE) {
        return new Offer(Offer.Fit.NODES_UNAVAILABLE, job.message(), null, load);
      }
      if (job.reason() != null) {
        if (start == null) {
          return new Offer(Offer.Fit.RUNS, job.forecastMessage(), null, load);
        }
        latest = Math.max(latest, Math.max(1, start.toEpochMilli() - services.clock().millis()));
      }
    }
    return new Offer(Offer.Fit.RUNS, null, Durations.seconds(latest), load);
  }
}
