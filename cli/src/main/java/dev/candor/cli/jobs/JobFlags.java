package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.client.CandorClient;
import dev.candor.importers.draft.Translation;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.request.BatchScript;
import dev.candor.slurm.request.Invocation;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * What {@code submit} and {@code run} are to submit: a file, a Slurm script, or a command with
 * flags that mirror the file's keys. Values stay text here, so that flags and files are read by the
 * same rules.
 */
public final class JobFlags {
  private static final String SBATCH = "--sbatch";

  private final Context context = Context.ofCommand();

  @Spec private @Nullable CommandSpec own;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "FILE | -- COMMAND",
      hideParamSyntax = true,
      description =
          "A job file in YAML or JSON (- is stdin); a Slurm script and its arguments; or, after --, a program and its arguments, which no shell sees.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the program's name.")
  private @Nullable String name;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "How many tasks. Default: 1.")
  private @Nullable String count;

  @Option(
      names = "--indexes",
      paramLabel = "LIST",
      description = "The tasks' numbers, such as 1-10,20 or 0-100:5. Default: from 0.")
  private @Nullable String indexes;

  @Option(names = "--only", paramLabel = "LIST", description = "Run only these of the tasks.")
  private @Nullable String only;

  @Mixin private @Nullable RequestFlags request;
  @Mixin private @Nullable ProcessFlags process;
  @Mixin private @Nullable PlaceFlags place;
  @Mixin private @Nullable OrderFlags order;

  @Mixin private @Nullable SettingFlags setting;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How many times a task that fails runs again. Default: 0.")
  private @Nullable String retries;

  @Option(
      names = "--retry-delay",
      paramLabel = "DURATION",
      description = "The wait before the first retry; it doubles each time. Default: 10s.")
  private @Nullable String retryDelay;

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "The time between SIGTERM and SIGKILL when a task is stopped. Default: 30s.")
  private @Nullable String grace;

  @Option(
      names = "--warn",
      paramLabel = "SIGNAL[@DURATION]",
      description =
          "Send this signal a set time before the time limit (default: 1m), and when a preemption or drain stops a task.")
  private @Nullable String warn;

  @Option(
      names = "--max-failures",
      paramLabel = "N",
      description = "Once this many tasks have failed for good, cancel the rest.")
  private @Nullable String maxFailures;

  @Option(names = "--gang", description = "Start all tasks together, or none.")
  private boolean gang;

  @Option(
      names = "--launcher",
      description =
          "In a gang, only task 0 runs the command, such as mpirun. The others hold room for it.")
  private boolean launcher;

  @Option(
      names = "--once",
      description = "A task that is preempted, drained or lost fails, and does not run again.")
  private boolean once;

  @Option(
      names = "--task-ids",
      description = "Reserve the job ids that follow this job's for its tasks, as Slurm does.")
  private boolean taskIds;

  @Option(names = "--service", description = "Restart each task whenever it ends.")
  private boolean service;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      split = ",",
      hideParamSyntax = true,
      description = "A label of the job. Repeatable.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Also write each task's whole output to a file, such as logs/%%j_%%t.out.")
  private @Nullable String output;

  @Option(
      names = "--on-disconnect",
      paramLabel = "pause|keep|stop",
      description =
          "What a task does when its node is cut off. Only with keep can two copies run. Default: pause.")
  private @Nullable String onDisconnect;

  @Option(
      names = SBATCH,
      paramLabel = "OPTIONS",
      parameterConsumer = Verbatim.class,
      description =
          "With a Slurm script: options of sbatch, which replace the script's own. Repeatable.")
  private List<String> sbatch = new ArrayList<>();

  /** Takes the next word even if it looks like one of Candor's own flags. */
  static final class Verbatim implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> rest, ArgSpec flag, CommandSpec command) {
      if (rest.isEmpty()) {
        throw new ParameterException(
            command.commandLine(), SBATCH + " needs options, like --sbatch=--time=90");
      }
      flag.<List<String>>getValue().add(rest.pop());
    }
  }

  /**
   * Reads what is to be submitted.
   *
   * @param watched whether the user waits to see the output
   * @param cluster whose nodes a Slurm script is fitted to, if one runs yet
   */
  public Submission submission(boolean watched, Supplier<Optional<CandorClient>> cluster) {
    List<String> typed = requireNonNull(command).commandLine().getParseResult().originalArgs();
    int commandWords = typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0;
    if (words.isEmpty()) {
      throw usage("give a job file, or a command after --");
    }
    if (commandWords == words.size()) {
      refuseFlags(SBATCH::equals, "is for a Slurm script");
      return fromFlags();
    }
    String path = words.getFirst();
    Optional<InputFile> readable = readable(path);
    if (readable.filter(file -> BatchScript.isOne(file.text())).isPresent()) {
      return fromScript(readable.orElseThrow(), watched, cluster);
    }
    if (words.size() > 1) {
      throw usage(
          commandWords > 0
              ? "give a job file or a command after --, not both"
              : "give one job file or Slurm script, or put -- before a command");
    }
    refuseFlags(
        flag -> !flag.equals(SBATCH),
        "is for a command after --; with the job file %s, set it in the file"
            .formatted(Words.quote(path)));
    InputFile file = readable.orElseGet(() -> InputFile.read(context, path));
    refuseFlags(SBATCH::equals, "is for a Slurm script");
    return requireNonNull(setting).send(file.text(), fault -> Failure.in(file.name(), fault));
  }

  /** Wrong usage is told before a file's fault, since the word may not be meant as a file. */
  private Optional<InputFile> readable(String path) {
    try {
      return Optional.of(InputFile.read(context, path));
    } catch (Failure fault) {
      // What has been read from a pipe cannot be read again.
      if (path.equals("-") || (words.size() == 1 && Files.exists(context.folder().resolve(path)))) {
        throw fault;
      }
      return Optional.empty();
    }
  }

  private void refuseFlags(Predicate<String> refused, String why) {
    ParseResult parsed = requireNonNull(command).commandLine().getParseResult();
    for (OptionSpec option : requireNonNull(own).options()) {
      if (parsed.hasMatchedOption(option.longestName())
          && !SettingFlags.NAMES.contains(option.longestName())
          && refused.test(option.longestName())) {
        throw usage(option.longestName() + " " + why);
      }
    }
  }

  private Submission fromScript(
      InputFile file, boolean watched, Supplier<Optional<CandorClient>> cluster) {
    refuseFlags(
        flag -> !List.of(SBATCH, "--after").contains(flag),
        "is for a command after --; with a Slurm script, give sbatch's own option, like --sbatch=--time=90");
    List<String> options = new ArrayList<>(sbatch);
    List<String> after = requireNonNull(order).after();
    if (after != null) {
      options.add("--dependency=afterok:" + String.join(":", after));
    }
    Invocation invocation =
        new Invocation(
            context.env(),
            context.folder(),
            context.clock(),
            cluster.get().map(Site::new).orElse(null));
    Translation job =
        file.as(text -> BatchScript.translate(text, words, options, invocation, watched));
    job.notes().forEach(note -> context.warn(note.in(file.name())));
    // A fault's line is one of the job file, which the user does not see.
    return requireNonNull(setting)
        .send(
            job.yaml(), fault -> Failure.in(file.name(), new InvalidInput(0, fault.getMessage())));
  }

  private Submission fromFlags() {
    FlagDocument job = new FlagDocument();
    job.put("command", words);

    job.put("--name", name);

    job.put("--count", count);

    job.put("--retries", retries);
    job.put("--retry-delay", retryDelay);
    job.put("--grace", grace);

    job.put("--warn", warn);
    job.put("--max-failures", maxFailures);
    job.put("--indexes", indexes);
    job.put("--only", only);
    requireNonNull(order).addTo(job);
    job.put("--gang", gang ? "true" : null);
    job.put("--launcher", launcher ? "true" : null);
    job.put("--once", once ? "true" : null);
    job.put("--task-ids", taskIds ? "true" : null);
    requireNonNull(place).addTo(job);
    job.put("--service", service ? "true" : null);

    job.put("--output", output);
    job.put("--on-disconnect", onDisconnect);
    requireNonNull(request).addTo(job);
    job.putAll("labels", FlagDocument.entries("--label", labels));
    requireNonNull(process).addTo(job, requireNonNull(setting));
    try {
      JobFile.parse(job.text());
    } catch (InvalidInput fault) {
      throw usage(job.explain(fault));
    }
    return requireNonNull(setting).send(job.text(), fault -> new Failure(job.explain(fault)));
  }

  /** Wrong usage of the command that has these flags. */
  public ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(command).commandLine(), sentence);
  }
}
