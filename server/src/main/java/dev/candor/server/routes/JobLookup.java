package dev.candor.server.routes;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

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
    String text = call.path("id");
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
        "%s ended before %s, and retention has pruned it",
        Message.job(id), Instant.ofEpochMilli(clock.steps().name(store.prunedTo())));
  }

  /** The job in the request's path, if the caller may do this to it. */
  Job owned(Call call, String action) {
    Job job = status(id(call)).job();
    if (!call.caller().owns(job)) {
      throw new ApiFailure(
          403,
          Message.format(
              "only %s and admins may %s %s", job.user(), action, Message.job(job.id())));
    }
    return job;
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
