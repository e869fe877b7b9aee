package dev.candor.server.routes;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Query;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds jobs, live or ended. Always ask the loop first: its reply comes after all earlier commits,
 * so a job that it no longer knows is in the store as ended, if it ever existed.
 */
record JobLookup(DecisionLoop loop, Store store, ClusterClock clock) {

  static boolean isId(String text) {
    return text.matches("\\d{1,18}");
  }

  /** The id in the request's path. */
  static long id(Call call) {
    return id(call.path("id"), call.caller());
  }

  static long id(String word, Caller caller) {
    String text = caller.localId(word);
    if (!isId(text)) {
      throw unknown(Message.plain(Words.quote(text)));
    }
    return Long.parseLong(text);
  }

  JobStatus status(long id) {
    return loop.ask(Commands.read(inspector -> inspector.status(id))).orElseGet(() -> ended(id));
  }

  /** A job that the loop has just said is not live. */
  JobStatus ended(long id) {
    JobStatus status = store.endedJobs(List.of(id)).get(id);
    if (status == null) {
      throw store.wasPruned(id) ? new ApiFailure(410, pruned(id)) : unknown(Message.id(id));
    }
    return status;
  }

  Message pruned(long id) {
    return Message.format(
        "%s ended before %s, and history that old has been deleted (retention)",
        Message.job(id), Instant.ofEpochMilli(clock.steps().name(store.prunedTo())));
  }

  /** The job in the request's path, if the caller may do this to it. */
  Job owned(Call call, String action) {
    return owned(id(call), call.caller(), action).job();
  }

  JobStatus owned(long id, Caller caller, String action) {
    JobStatus status = status(id);
    Job job = status.job();
    if (!caller.owns(job)) {
      throw new ApiFailure(
          403,
          Message.format(
              "only %s and admins may %s %s", job.user(), action, Message.job(job.id())));
    }
    return status;
  }

  /** The same for what an admin of its queue may do too. */
  Job controlled(Call call, String action) {
    Job job = status(id(call)).job();
    return call.caller().owns(job) || administers(call.caller(), job) ? job : owned(call, action);
  }

  /** Not their own jobs, or they could undo what an admin has done to those. */
  boolean administers(Caller caller, Job job) {
    return !job.user().equals(caller.user()) && administers(caller, job.queue());
  }

  boolean administers(Caller caller, String queue) {
    return caller.mayAdministerQueues()
        && loop.ask(Commands.read(inspector -> inspector.administeredBy(caller.user())))
            .contains(queue);
  }

  static ApiFailure alreadyEnded(JobStatus status) {
    return new ApiFailure(
        409,
        Message.format(
            "%s has already ended (%s)", Message.job(status.job().id()), status.state().code()));
  }

  /** The request's {@code task}, which is one of the job's. */
  static Optional<Integer> task(Job job, Query query) {
    Optional<Integer> task = query.integer("task", 0);
    task.filter(number -> !job.spec().tasks().contains(number))
        .ifPresent(
            number -> {
              throw noSuchTask(job, number.toString());
            });
    return task;
  }

  /** The one that the request names. By default that is the first task's latest. */
  StoredAttempt attempt(Job job, Query query) {
    return attempt(
        job,
        task(job, query).orElseGet(() -> job.spec().taskAt(0)),
        query.integer("attempt", 1).orElse(null));
  }

  StoredAttempt attempt(Job job, int task, @Nullable Integer number) {
    return store
        .attempt(job.id(), task, number)
        .orElseThrow(
            () ->
                new ApiFailure(
                    404,
                    Message.format(
                        "task %s of %s has %s",
                        task,
                        Message.job(job.id()),
                        number == null ? "not started" : "no attempt " + number)));
  }

  /** The request's {@code task} as a list, of which each range has some of the job's. */
  static @Nullable TaskList tasks(Job job, Query query) {
    TaskList ranges = query.getUnlessAbsent("task", TaskList::parseRanges).orElse(null);
    TaskList own = job.spec().tasks();
    for (TaskList.Run run : ranges == null ? List.<TaskList.Run>of() : ranges.runs()) {
      if (own.countBelow(run.last() + 1) == own.countBelow(run.first())) {
        throw noSuchTask(job, run.toString());
      }
    }
    return ranges;
  }

  private static ApiFailure noSuchTask(Job job, String number) {
    JobSpec spec = job.spec();
    return new ApiFailure(
        404,
        Message.format(
            "%s has no task %s; it has %s",
            Message.job(job.id()),
            number,
            spec.tasks().equals(TaskList.ofCount(spec.taskCount()))
                ? Words.count(spec.taskCount(), "task") + ", counted from 0"
                : spec.tasks().words()));
  }

  /** Jobs that are known to exist. */
  Map<Long, JobStatus> statuses(List<Long> ids) {
    if (ids.isEmpty()) {
      return Map.of();
    }
    List<JobStatus> live =
        loop.ask(
            Commands.read(
                inspector -> ids.stream().flatMap(id -> inspector.status(id).stream()).toList()));
    return withEnded(
        ids,
        live.stream().collect(Collectors.toMap(status -> status.job().id(), status -> status)));
  }

  /** Adds those that the loop has just said are not live. */
  Map<Long, JobStatus> withEnded(List<Long> ids, Map<Long, JobStatus> live) {
    List<Long> gone = ids.stream().filter(id -> !live.containsKey(id)).toList();
    Map<Long, JobStatus> all = new HashMap<>(live);
    if (!gone.isEmpty()) {
      all.putAll(store.endedJobs(gone));
    }
    return all;
  }

  private static ApiFailure unknown(Message id) {
    return new ApiFailure(404, Message.join("there is no job ", id));
  }
}
