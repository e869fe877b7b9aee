package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Shell;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What goes along with a job from where it is submitted, be it a command, a file or a script. */
final class SettingFlags {
  static final List<String> NAMES = List.of("--scratch", "--clean-env");

  /** Those that a gang sets, and that would mislead a job that one of its members submits. */
  private static final Pattern OF_A_GANG =
      Pattern.compile("(NODE_|LOCAL_)?RANK|WORLD_SIZE|MASTER_(ADDR|PORT)|PET_.*");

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
    return new Submission(text, blame, folder(jobs), inheritance(jobs));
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

  private Inheritance inheritance(Supplier<Stream<JobSpec>> jobs) {
    Inheritance inheritance =
        new Inheritance(
                System.getProperty("user.name"),
                new TreeMap<>(context.env()),
                Shell.umask(),
                Shell.softLimits())
            .without((name, value) -> cleanEnv || !goesAlong(name, value));
    Optional<String> mangled =
        inheritance.env().entrySet().stream()
            .filter(pair -> Shell.isMangled(pair.toString()))
            .map(Map.Entry::getKey)
            .findFirst();
    if (mangled.isPresent() && jobs.get().anyMatch(JobSpec::inheritsEnv)) {
      throw new Failure(
          "the variable "
              + Shell.mangled(mangled.get())
              + "; unset it, or submit with --clean-env");
    }
    return inheritance;
  }

  private boolean goesAlong(String name, String value) {
    return Inheritance.goesAlong(name, value)
        // Inside a task, what was made for that attempt alone.
        && context.variable("CANDOR_TMPDIR").filter(value::equals).isEmpty()
        && !(context.env().containsKey("CANDOR_RANK") && OF_A_GANG.matcher(name).matches());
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
