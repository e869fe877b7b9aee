package dev.candor.simulator.forecast;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.config.Config;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.state.EndedJob;
import dev.candor.model.text.Message;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
import dev.candor.scheduler.WindowCommands;
import dev.candor.scheduler.explain.RemedyCandidate;
import dev.candor.scheduler.explain.WhyFacts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers "when" and "what if" by playing a snapshot forward, on any thread. Once its budget is
 * spent it answers with what it has, and says so.
 */
public record Adviser(Snapshot snapshot, RunTimes guesses, Budget budget, JobNaming naming) {
  /** One that goes by the users' past runs. */
  public Adviser(Snapshot snapshot, Budget budget, JobNaming naming) {
    this(snapshot, snapshot.frozen().runs()::expected, budget, naming);
  }

  static final String NO_GUESS = "no time limit, and its user has no past runs";

  /** The snapshot's job, with its forecasts and remedies. */
  public WhyView why() {
    return advise(true);
  }

  /** The same without remedies. */
  WhyView forecasts() {
    return advise(false);
  }

  private WhyView advise(boolean withRemedies) {
    WhyFacts facts = requireNonNull(snapshot.subject());
    long job = facts.status().job().id();
    if (budget.isSpent()) {
      return withoutForecast(facts, naming);
    }
    Projection projection = projection();
    List<RemedyCandidate> candidates = List.of();
    Message diagnosis = null;
    if (withRemedies) {
      Inspector copy = projection.decide();
      candidates = copy.remedyCandidates(job);
      diagnosis = copy.diagnosis(facts).orElse(null);
    }

    Forecast expected =
        hopeless(facts.outlook()).orElseGet(() -> forecast(projection, job, NO_GUESS));
    Forecast byLimits = expected;
    if (expected.start() != null && projection.leftLimits()) {
      byLimits =
          budget.isSpent()
              ? Forecast.OVER_BUDGET
              : forecast(projectionByLimits(), job, "no time limit");
    }
    List<WhyView.Remedy> remedies =
        new Remedies(job, snapshot.at(), naming)
            .prove(candidates, expected, this::projection, budget);
    // Preemption may get past what no end would clear.
    WhyView.Outlook outlook =
        expected.start() != null ? WhyView.Outlook.WAITING_HELPS : facts.outlook();
    String cause =
        byLimits.cause() == null && !candidates.isEmpty() && budget.isSpent()
            ? "the server could not spare the computing to try every remedy"
            : byLimits.words(naming);
    return facts.view(
        naming,
        diagnosis,
        new WhyFacts.Advice(outlook, expected.instant(), byLimits.instant(), cause, remedies));
  }

  /** For a question that gets no budget. */
  public static WhyView withoutForecast(WhyFacts facts, JobNaming naming) {

    String cause = hopeless(facts.outlook()).orElse(Forecast.OVER_BUDGET).words(naming);
    return facts.view(
        naming, null, new WhyFacts.Advice(facts.outlook(), null, null, cause, List.of()));
  }

  /** These need no play to tell that time alone will not start the job. */
  private static Optional<Forecast> hopeless(WhyView.@Nullable Outlook outlook) {
    return switch (outlook) {
      case null ->
          Optional.of(Forecast.none("it is not known when its pod will have what it waits for"));
      case NEVER -> Optional.of(Forecast.none("it can never start as things stand"));
      case NEEDS_RELEASE ->
          Optional.of(Forecast.none("it is not known when the hold will be released"));
      case WAITING_HELPS, NEEDS_OPERATOR -> Optional.empty();
    };
  }

  private static Forecast forecast(Projection projection, long job, String lack) {
    return Forecast.of(
        projection, job, projection.play(List.of(job), Long.MAX_VALUE).orElse(null), lack);
  }

  private Projection projection() {
    return new Projection(snapshot, guesses, budget);
  }

  private Projection projectionByLimits() {
    return new Projection(snapshot, RunTimes.LIMITS, budget);
  }

  /** See {@link Scheduler#submit}, whose refusals this throws. */
  public DryRunView submit(List<JobSpec> specs, Submitter submitter, Map<Long, EndedJob> ended) {
    return new DrySubmit(dryRun()).submit(specs, submitter, ended);
  }

  /**
   * See {@link Scheduler#update}. Every task is taken to run to its limit, since a longer one would
   * otherwise seem to cost nobody anything.
   */
  public DryRunView update(long job, JobChange change, boolean admin) {
    return new DryChange(
            new DryRun(snapshot, naming, this::projectionByLimits, this::projectionByLimits))
        .update(job, change, admin);
  }

  /** See {@link Scheduler#drain}. */
  public DryRunView drain(String node, @Nullable Duration within) {
    return new DryChange(dryRun()).drain(node, within);
  }

  /** See {@link WindowCommands#add}. */
  public DryRunView addWindow(WindowRequest request) {
    return new DryChange(dryRun()).addWindow(request);
  }

  /** See {@link Scheduler#configure}. */
  public DryRunView configure(Config config) {
    return new DryChange(dryRun()).configure(config);
  }

  private DryRun dryRun() {
    return new DryRun(snapshot, naming, this::projection, this::projectionByLimits);
  }
}
