package dev.candor.server.routes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Refusal;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.KeyedLocks;
import dev.candor.server.http.Route;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.SubmittedJobs;
import dev.candor.store.Submission;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes job files. */
public final class SubmitRoute {
  /** A standby's HTTP client would pass any other character on as a question mark. */
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

  private static final int LONGEST_FOLDER = 4_096;

  private final Services services;
  private final JobLookup jobs;

  /** A repeat waits for the first request's commit, and then finds its key in the store. */
  private final KeyedLocks<List<String>> keys = new KeyedLocks<>();

  SubmitRoute(Services services, JobLookup jobs) {
    this.services = services;
    this.jobs = jobs;
  }

  List<Route> routes() {
    return List.of(
        Route.post("/v1/jobs", Route.Access.USERS, this::post, "folder", "inherit", "dry_run"));
  }

  private void post(Call call) {
    SubmitBody body = SubmitBody.of(call).without(services.tokens()::knows);
    JobFile file = body.file();
    Caller caller = call.caller();
    Submitter submitter =
        new Submitter(
            caller.user(),
            caller.isAdmin(),
            folder(call),
            caller.cluster(),
            null,
            caller.isAdmin() ? caller.token() : null);
    refuseOutputInScratch(file, submitter);
    if (call.query().isDryRun()) {
      services.loop().ask(Commands.checkRoom(file.jobs(), submitter, body.inheritance()));
      call.reply(
          withDependencies(
              file,
              ended ->
                  services
                      .advisers()
                      .dryRun(
                          call.caller().naming(),
                          call::isAbandoned,
                          adviser -> adviser.submit(file.jobs(), submitter, ended))));
      return;
    }
    String key = key(call.context());
    if (key == null) {
      reply(call, 201, file, submit(body, submitter, _ -> Optional.empty()));
    } else {
      keys.take(List.of(caller.user(), key), () -> submitOnce(call, body, submitter, key));
    }
  }

  /** A scratch folder is new for each attempt, and goes with its node. */
  private static void refuseOutputInScratch(JobFile file, Submitter submitter) {
    for (int index = 0; index < file.jobs().size(); index++) {
      JobSpec job = file.jobs().get(index);
      String output = job.options().output();
      if (output != null
          && !output.startsWith("/")
          && (job.options().scratch() || submitter.folder() == null)
          && job.groups().stream().anyMatch(group -> group.workdir() == null)) {
        throw new InvalidInput(
            file.line(index, "output"),
            "output: the file would lie in a scratch folder, and go with that; write a whole path");
      }
    }
  }

  /** The request's {@code Idempotency-Key}, checked. */
  public static @Nullable String key(Context context) {
    String key = context.header("Idempotency-Key");
    if (key != null && !KEY.matcher(key).matches()) {
      throw new ApiFailure(400, "an Idempotency-Key has from 1 to 255 printable ASCII characters");
    }
    return key;
  }

  /** For a key that came with another body before. */
  public static ApiFailure keyReused() {
    return new ApiFailure(
        422, "this Idempotency-Key was used with another body; use a new key for a new job");
  }

  /** The request's {@code folder}, checked. */
  public static @Nullable String folder(Call call) {
    return call.query().get("folder", SubmitRoute::absolute).orElse(null);
  }

  private static String absolute(String path) {
    if (!path.startsWith("/") || path.length() > LONGEST_FOLDER || path.contains("\0")) {
      throw new IllegalArgumentException(Words.quote(path) + " is not an absolute path");
    }
    return path;
  }

  private void submitOnce(Call call, SubmitBody body, Submitter submitter, String key) {
    JobFile file = body.file();
    // A repeat from another shell is still a repeat.
    String digest = Secrets.hash(body.text());
    String user = submitter.user();
    Submission earlier = services.store().submission(user, key).orElse(null);
    if (earlier == null) {
      reply(
          call,
          201,
          file,
          submit(body, submitter, ids -> Optional.of(new Submission(user, key, digest, ids))));
    } else if (earlier.digest().equals(digest)) {
      reply(
          call,
          200,
          file,
          services
              .loop()
              .ask(Commands.read(inspector -> SubmittedJobs.of(earlier.jobs(), inspector))));
    } else {
      throw keyReused();
    }
  }

  private SubmittedJobs submit(
      SubmitBody body, Submitter submitter, Function<List<Long>, Optional<Submission>> memo) {
    return withDependencies(
        body.file(),
        ended ->
            services
                .loop()
                .ask(Commands.submit(body.jobs(), submitter, body.inheritance(), ended, memo)));
  }

  /** Gives the submit the final states of the ended jobs that the file depends on. */
  private <T> T withDependencies(JobFile file, Function<Map<Long, JobState>, T> submit) {
    Map<Long, JobState> ended = endedDependencies(file);
    while (true) {
      try {
        return submit.apply(ended);
      } catch (Refusal refusal) {
        // A dependency may have ended since we looked. If so, the store has it by now.
        Map<Long, JobState> known = ended;
        if (refusal.kind() == Refusal.Kind.UNKNOWN_DEPENDENCY) {
          ended = endedDependencies(file);
        }
        if (ended.equals(known)) {
          if (refusal.kind() == Refusal.Kind.UNKNOWN_DEPENDENCY) {
            refusePruned(file, refusal.job(), ended.keySet());
          }
          throw ApiFailure.of(refusal, file.line(refusal.job(), refusal.key()));
        }
      }
    }
  }

  private void refusePruned(JobFile file, int job, Set<Long> ended) {
    for (String word : file.jobs().get(job).after()) {
      if (JobLookup.isId(word)
          && !ended.contains(Long.valueOf(word))
          && services.store().wasPruned(Long.parseLong(word))) {
        throw new ApiFailure(
            400,
            Message.join(
                jobs.pruned(Long.parseLong(word)),
                ", so whether it succeeded is not known; leave it out of after"),
            file.line(job, "after"),
            null);
      }
    }
  }

  private Map<Long, JobState> endedDependencies(JobFile file) {
    Set<Long> ids =
        file.jobs().stream()
            .flatMap(job -> job.after().stream())
            .filter(JobLookup::isId)
            .map(Long::valueOf)
            .collect(Collectors.toSet());
    Map<Long, JobState> states = new HashMap<>();
    if (!ids.isEmpty()) {
      services.store().endedJobs(ids).forEach((id, status) -> states.put(id, status.state()));
    }
    return states;
  }

  private void reply(Call call, int status, JobFile file, SubmittedJobs admission) {
    Map<Long, JobStatus> statuses = jobs.withEnded(admission.ids(), admission.live());
    List<JobView> views =
        admission.ids().stream()
            .map(
                id ->
                    Views.job(
                        requireNonNull(statuses.get(id)),
                        call.caller(),
                        admission.warnings().getOrDefault(id, List.of())))
            .toList();
    if (file.isList()) {
      call.reply(status, new Page<>(views, null));
    } else {
      call.context().header("Location", "/v1/jobs/" + views.getFirst().id());
      call.reply(status, views.getFirst());
    }
  }
}
