package dev.candor.server.routes;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.server.access.Caller;
import dev.candor.server.http.Call;
import dev.candor.server.http.HttpApi;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The body of a submit: a job file, after a line with what its jobs inherit if {@code inherit} is
 * set.
 */
public record SubmitBody(String text, JobFile file, @Nullable Inheritance inheritance) {

  public static SubmitBody of(Call call) {
    String body = call.body();
    if (!call.query().isSet("inherit")) {
      return new SubmitBody(body, JobFile.parse(body), null);
    }
    int end = body.indexOf('\n') + 1;
    Inheritance inheritance = Inheritance.parse(body.substring(0, end));
    String text = body.substring(end);
    JobFile file = JobFile.parse(text, Inheritance.hasFunctions(inheritance.env()));
    if (inheritance.stdin() && (file.jobs().size() > 1 || file.jobs().getFirst().taskCount() > 1)) {
      throw new InvalidInput(0, "inherit: stdin can go only to a single job of one task");
    }
    // What no task will be given is not kept at all.
    boolean wanted = file.jobs().stream().anyMatch(JobSpec::inheritsEnv);
    String bearer = HttpApi.bearer(call.context());
    return new SubmitBody(
        text, file, inheritance.without((_, value) -> !wanted || value.equals(bearer)));
  }

  /** Without the variables whose values are secrets of Candor's. */
  SubmitBody without(Predicate<String> secret) {
    return new SubmitBody(
        text,
        file,
        inheritance == null ? null : inheritance.without((_, value) -> secret.test(value)));
  }

  /** Its jobs, which say so if no variables came with them. */
  List<JobSpec> jobs(Caller caller) {
    return caller.parent() == null
        ? jobs()
        : jobs().stream()
            .map(
                job ->
                    job.withNameAndAfter(
                        job.name(),
                        job.after().stream()
                            .map(other -> other.withJob(caller.localId(other.job())))
                            .toList()))
            .toList();
  }

  private List<JobSpec> jobs() {
    return inheritance != null && inheritance.env().isEmpty()
        ? file.jobs().stream()
            .map(job -> job.withOptions(job.options().with("inherit_env", false)))
            .toList()
        : file.jobs();
  }
}
