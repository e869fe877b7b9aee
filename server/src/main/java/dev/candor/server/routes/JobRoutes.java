package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;
import static dev.candor.server.http.Route.Access.USERS;
import static java.util.Objects.requireNonNull;

import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.JobCommands;
import dev.candor.server.loop.SubmittedJobs;
import dev.candor.store.JobFilter;
import dev.candor.store.JobSearch;
import dev.candor.store.ListedJob;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads and changes jobs. */
record JobRoutes(Services services, JobLookup jobs) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  List<Route> routes() {
    return List.of(
        Route.get(
                "/v1/jobs",
                READERS,
                this::list,
                "state",
                "user",
                "queue",
                "name",
                "reason",
                "node",
                "since",
                "until",
                "up_to",
                "limit",
                "cursor")
            .costing(Cost.LIST),
        Route.get("/v1/failures", READERS, this::failures, "limit", "cursor").costing(Cost.LIST),
        Route.get("/v1/jobs/{id}", READERS, this::get, "wait"),
        Route.patch("/v1/jobs/{id}", USERS, this::update, "dry_run"),
        Route.post("/v1/jobs/{id}/cancel", USERS, this::cancel, "task"),
        Route.post("/v1/jobs/{id}/requeue", USERS, this::requeue, "task"),
        Route.post("/v1/jobs/{id}/signal", USERS, this::signal, "signal", "task"),
        Route.post("/v1/jobs/{id}/hold", USERS, this::hold),
        Route.post("/v1/jobs/{id}/release", USERS, this::release));
  }

  private void list(Call call) {
    Query query = call.query();
    JobFilter filter =
        new JobFilter(
            query.get("state", JobRoutes::states).orElse(Set.of()),
            query.name("user"),
            query.name("queue"));
    int limit = query.limit(100);
    long before =
        Math.min(
            query.cursor(1).map(List::getFirst).orElse(Long.MAX_VALUE),
            query.get("up_to", id -> JobLookup.id(id, call.caller()) + 1).orElse(Long.MAX_VALUE));
    JobSearch search =
        new JobSearch(
            query.name("name"),
            query.get("reason", code -> Query.choice(WaitReason.class, code)).orElse(null),
            query.get("node", Names::dotted).orElse(null),
            query.time("since"),
            query.time("until"));
    JobSearch.Found found =
        search.isEmpty()
            ? services.store().jobs(filter, before, limit)
            : services.store().search(filter, search, before, limit);
    call.reply(
        new Page<>(
            views(found.jobs(), filter, search, call.caller()),
            Objects.toString(found.rest(), null)));
  }

  private void failures(Call call) {
    Query query = call.query();
    JobSearch.Found found =
        services
            .store()
            .failedJobs(query.cursor(1).map(List::getFirst).orElse(null), query.limit(100));
    call.reply(
        new Page<>(
            found.jobs().stream()
                .map(row -> Views.listed(requireNonNull(row.ended()), call.caller()))
                .toList(),
            Objects.toString(found.rest(), null)));
  }

  private static Set<JobState> states(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(code -> Query.choice(JobState.class, code))
        .collect(Collectors.toSet());
  }

  /** A live job may have changed since its row was read, so the filter is applied again. */
  private List<JobView> views(
      List<ListedJob> rows, JobFilter filter, JobSearch search, Caller caller) {
    Map<Long, JobStatus> latest =
        jobs.statuses(rows.stream().filter(row -> row.ended() == null).map(ListedJob::id).toList());
    return rows.stream()
        .map(row -> row.ended() == null ? requireNonNull(latest.get(row.id())) : row.ended())
        .filter(status -> filter.states().isEmpty() || filter.states().contains(status.state()))
        .filter(search::matches)
        .map(status -> Views.listed(status, caller))
        .toList();
  }

  private void get(Call call) {
    long id = JobLookup.id(call);
    JobStatus status =
        call.query()
            .get("wait", JobRoutes::longestWait)
            .map(
                longest ->
                    services.endings().await(id, longest, () -> jobs.status(id), call::stepAside))
            .orElseGet(() -> jobs.status(id));
    call.reply(Views.job(status, call.caller(), idleWarning(status).stream().toList()));
  }

  private Optional<String> idleWarning(JobStatus status) {
    Job job = status.job();
    return status.tasks().running() > 0
            && job.spec().groups().stream()
                .anyMatch(group -> group.resources().get(Resources.GPU) > 0)
        ? services.loop().ask(Commands.read(inspector -> inspector.idleWarning(job.id())))
        : Optional.empty();
  }

  private static Duration longestWait(String text) {
    Duration wait = Durations.parse(text);
    if (wait.compareTo(LONGEST_WAIT) > 0) {
      throw new IllegalArgumentException("may be at most 60s; ask again to wait longer");
    }
    return wait;
  }

  private void update(Call call) {
    Job job = jobs.controlled(call, "change");
    long id = job.id();
    JobChange change = JobChange.parse(call.body());
    Caller caller = call.caller();
    if (change.queue() != null && !caller.owns(job) && !jobs.administers(caller, change.queue())) {
      throw new ApiFailure(
          403, "you may move another user's job only to a queue that you administer");
    }
    if (call.query().isDryRun()) {
      if (jobs.status(id).state().hasEnded()) {
        throw alreadyEnded(id);
      }
      call.reply(
          services
              .advisers()
              .dryRun(
                  id,
                  caller.naming(),
                  call::isAbandoned,
                  adviser -> adviser.update(id, change, caller.isAdmin())));
      return;
    }
    SubmittedJobs changed =
        services.loop().ask(JobCommands.update(id, change, caller.user(), caller.isAdmin()));
    JobStatus status = changed.live().get(id);
    if (status == null) {
      throw alreadyEnded(id);
    }
    call.reply(Views.job(status, call.caller(), changed.warnings().getOrDefault(id, List.of())));
  }

  private void cancel(Call call) {
    Job job = jobs.controlled(call, "cancel");
    long id = job.id();
    TaskList tasks = JobLookup.tasks(job, call.query());
    String by = call.caller().user();
    JobStatus status =
        services
            .loop()
            .ask(
                tasks == null ? JobCommands.cancel(id, by) : JobCommands.cancelTasks(id, tasks, by))
            .orElseGet(() -> jobs.ended(id));
    call.reply(Views.job(status, call.caller()));
  }

  private void requeue(Call call) {
    Job job = jobs.controlled(call, "requeue");
    changeLive(
        call,
        job.id(),
        JobCommands.requeue(job.id(), JobLookup.tasks(job, call.query()), call.caller().user()));
  }

  private void signal(Call call) {
    Job job = jobs.owned(call, "signal");
    TaskSignal signal =
        call.query()
            .get("signal", TaskSignal::parse)
            .orElseThrow(() -> new ApiFailure(400, "signal: name one, such as USR1"));
    JobCommands.SignalTargets targets =
        services
            .loop()
            .ask(
                JobCommands.signal(
                    job.id(), JobLookup.tasks(job, call.query()), signal, call.caller().user()));
    if (targets.onAgents().isEmpty() && targets.pods().isEmpty()) {
      throw alreadyEnded(job.id());
    }
    call.stepAside();
    List<String> silent = services.connections().signal(targets.onAgents(), signal);
    List<String> failures =
        services
            .loop()
            .orchestrator()
            .map(pods -> pods.signal(targets.pods(), signal))
            .orElse(List.of());
    if (!failures.isEmpty()) {
      throw new ApiFailure(
          409,
          "%s may not have got the signal: %s"
              .formatted(Words.count(failures.size(), "task"), failures.getFirst()));
    }
    if (!silent.isEmpty()) {
      throw new ApiFailure(
          409,
          "no answer came from %s, so the tasks there may not have got the signal; all others have"
              .formatted(Words.list(silent, 5)));
    }
    call.reply(Views.job(jobs.status(job.id()), call.caller()));
  }

  private void hold(Call call) {
    long id = jobs.controlled(call, "hold").id();
    changeLive(call, id, JobCommands.hold(id, call.caller().user()));
  }

  private void release(Call call) {
    Job job = jobs.controlled(call, "release");
    Caller caller = call.caller();
    changeLive(
        call,
        job.id(),
        JobCommands.release(
            job.id(), caller.user(), caller.isAdmin() || jobs.administers(caller, job)));
  }

  private void changeLive(Call call, long id, Command<Optional<JobStatus>> command) {
    JobStatus status = services.loop().ask(command).orElseThrow(() -> alreadyEnded(id));
    call.reply(Views.job(status, call.caller()));
  }

  private ApiFailure alreadyEnded(long id) {
    return JobLookup.alreadyEnded(jobs.status(id));
  }
}
