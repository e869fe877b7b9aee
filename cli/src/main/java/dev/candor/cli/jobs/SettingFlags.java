package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Shell;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Words;
import dev.candor.slurm.mpi.MpiLibrary;
import dev.candor.slurm.mpi.MpiUse;
import dev.candor.slurm.process.Environments;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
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

  @Option(
      names = "--clean-env",
      description = "Do not pass this shell's environment variables to the tasks.")
  private boolean cleanEnv;

  /** The blame is as in a {@link Submission}. */
  Submission send(String text, Function<InvalidInput, Failure> blame) {
    // Only seldom is it worth the time to read the file here as well as on the server.
    Supplier<Stream<JobSpec>> jobs = () -> Submission.parse(text, blame).jobs().stream();
    if (text.toLowerCase(Locale.ROOT).contains("gang")) {
      jobs.get()
          .filter(JobSpec::runsCommandSideBySide)
          .flatMap(job -> job.groups().stream())
          .filter(group -> group.image() == null)
          .forEach(this::checkForMpi);
    }
    return new Submission(
        text,
        blame,
        folder(jobs),
        new Inherited(context).read(cleanEnv, () -> jobs.get().anyMatch(JobSpec::inheritsEnv)));
  }

  /** Nothing would tell its ranks of each other. */
  private void checkForMpi(GroupSpec group) {
    Path folder = context.folder().resolve(Objects.requireNonNullElse(group.workdir(), ""));
    String advice =
        " is an MPI program, and each task would run alone, as rank 0 of 1; put mpirun before it, and set launcher and one_per_node on the job";
    if (Environments.findProgram(group.program(), context.env(), folder)
        .flatMap(file -> MpiLibrary.of(file, context.env(), folder))
        .isPresent()) {
      throw new Failure(Words.quote(group.program()) + advice);
    }
    MpiUse.find(group.command(), context.env(), folder)
        .ifPresent(word -> context.warn("it seems that " + Words.quote(word) + advice));
  }

  private @Nullable Path folder(Supplier<Stream<JobSpec>> jobs) {
    if (scratch
        && jobs.get()
            .flatMap(job -> job.groups().stream())
            .anyMatch(group -> group.workdir() != null)) {
      throw new Failure(
          "--scratch: a task runs either in a scratch folder or in its workdir; leave one out");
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
