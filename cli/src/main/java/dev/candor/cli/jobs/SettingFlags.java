package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Shell;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What goes along with a job from where it is submitted, be it a command, a file or a script. */
final class SettingFlags {
  static final List<String> NAMES = List.of("--scratch", "--clean-env");

  private final Context context = Context.ofCommand();

  @Option(
      names = "--scratch",
      description = "Run each task in a new folder on its node, and not in the current one.")
  private boolean scratch;

  @Option(names = "--clean-env", description = "Leave this shell's variables behind.")
  private boolean cleanEnv;

  /** The blame is as in a {@link Submission}. */
  Submission send(String text, Function<InvalidInput, Failure> blame) {
    // Only seldom is it worth the time to read the file here as well as on the server.
    Supplier<Stream<JobSpec>> jobs = () -> Submission.parse(text, blame).jobs().stream();
    return new Submission(
        text,
        blame,
        folder(jobs),
        new Inherited(context).read(cleanEnv, () -> jobs.get().anyMatch(JobSpec::inheritsEnv)));
  }

  private @Nullable Path folder(Supplier<Stream<JobSpec>> jobs) {
    if (scratch
        && jobs.get()
            .flatMap(job -> job.groups().stream())
            .anyMatch(group -> group.workdir() != null)) {
      throw new Failure(
          "--scratch: a task runs in a scratch folder or in its workdir; leave one out");
    }
    boolean mangled = Shell.isMangled(context.folder().toString());
    if (mangled && !scratch && !jobs.get().allMatch(job -> job.options().scratch())) {
      throw new Failure(
          "the name of the current folder "
              + Shell.mangled(context.folder().toString())
              + "; rename it, or submit with --scratch");
    }
    return scratch || mangled ? null : context.folder();
  }

  /** The value of a variable that is asked for by its name alone. */
  String present(String name) {
    String value = context.env().get(name);
    if (value == null) {
      throw new Failure(
          "--env: " + Words.quote(name) + " is not set here; export it, or write NAME=VALUE");
    }
    if (Shell.isMangled(value)) {
      throw new Failure("--env: the variable " + Shell.mangled(name));
    }
    return value;
  }
}
