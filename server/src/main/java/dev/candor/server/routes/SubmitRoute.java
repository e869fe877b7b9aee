package dev.candor.server.routes;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.loop.Commands;
import io.javalin.http.Context;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes job files. */
public final class SubmitRoute {
  /** A standby's HTTP client would pass any other character on as a question mark. */
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

  private static final int LONGEST_FOLDER = 4_096;

  private final Services services;
  private final JobLookup jobs;

  private final Submissions submissions;

  SubmitRoute(Services services, JobLookup jobs, Submissions submissions) {
    this.services = services;
    this.jobs = jobs;
    this.submissions = submissions;
  }

  List<Route> routes() {
    return List.of(
        Route.post("/v1/jobs", Route.Access.USERS, this::post, "folder", "inherit", "dry_run"));
  }

  private void post(Call call) {
    SubmitBody body = SubmitBody.of(call).without(services.tokens()::knows);
    JobFile file = body.file();
    Caller caller = call.caller();
    Submitter submitter = caller.submitter(folder(call));
    refuseOutputInScratch(file, submitter);
    List<JobSpec> specs = body.jobs(caller);
    if (call.query().isDryRun()) {
      services.loop().ask(Commands.checkRoom(specs, submitter, body.inheritance()));
      call.reply(
          new EndedDependencies(jobs, specs, file::line)
              .giveTo(
                  ended ->
                      services
                          .advisers()
                          .dryRun(
                              caller.naming(),
                              call::isAbandoned,
                              adviser -> adviser.submit(specs, submitter, ended))));
      return;
    }
    // Only the text counts, since a repeat from another shell is still a repeat.
    submissions.submit(
        call,
        body.text(),
        new Submissions.Order(specs, submitter, body.inheritance(), file::line, file.isList()));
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
            "output: the file would be in a scratch folder, and be deleted with it; give an absolute path");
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
}
