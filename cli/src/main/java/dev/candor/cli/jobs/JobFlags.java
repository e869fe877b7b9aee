package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * What {@code submit} and {@code run} are to submit: a file, or a command with flags that mirror
 * the file's keys. Values stay text here, so that flags and files are read by the same rules.
 */
public final class JobFlags {
  private final Context context;

  @Spec private @Nullable CommandSpec own;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "FILE | -- COMMAND",
      hideParamSyntax = true,
      description =
          "A job file in YAML or JSON (- is stdin); or, after --, a program and its arguments, which no shell sees.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the program's name.")
  private @Nullable String name;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "How many tasks. Default: 1.")
  private @Nullable String count;

  @Mixin private @Nullable RequestFlags request;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often a task that fails runs again. Default: 0.")
  private @Nullable String retries;

  @Option(
      names = "--retry-delay",
      paramLabel = "DURATION",
      description = "Before the first retry; it doubles each time. Default: 10s.")
  private @Nullable String retryDelay;

  @Option(
      names = "--grace",
      paramLabel = "DURATION",
      description = "Between SIGTERM and SIGKILL. Default: 30s.")
  private @Nullable String grace;

  @Option(
      names = "--after",
      paramLabel = "JOB",
      split = ",",
      hideParamSyntax = true,
      description = "Start only once this job has succeeded. Repeatable.")
  private @Nullable List<String> after;

  @Option(names = "--gang", description = "Start all tasks together, or none.")
  private boolean gang;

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
      names = {"-e", "--env"},
      paramLabel = "NAME=VALUE",
      description = "A variable for the tasks. Repeatable.")
  private Map<String, String> env = new LinkedHashMap<>();

  @Option(
      names = "--workdir",
      paramLabel = "FOLDER",
      description = "Where tasks run. Default: the current folder, where the node has it.")
  private @Nullable String workdir;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "Run each task in a container of this image, such as python:3.13.")
  private @Nullable String image;

  @Option(
      names = "--on-disconnect",
      paramLabel = "keep|stop",
      description =
          "What a task does when its node is cut off. With stop, two copies never run. Default: keep.")
  private @Nullable String onDisconnect;

  JobFlags(Context context) {
    this.context = context;
  }

  public Submission submission() {
    ParseResult parsed = requireNonNull(command).commandLine().getParseResult();
    int dashes = parsed.originalArgs().indexOf("--");
    int commandWords = dashes < 0 ? 0 : parsed.originalArgs().size() - dashes - 1;
    if (words.isEmpty()) {
      throw usage("give a job file, or a command after --");
    }
    if (commandWords == words.size()) {
      return fromFlags();
    }
    if (words.size() > 1) {
      throw usage(
          commandWords > 0
              ? "give a job file or a command after --, not both"
              : "give one job file, or put -- before a command");
    }
    for (picocli.CommandLine.Model.OptionSpec option : requireNonNull(own).options()) {
      if (parsed.hasMatchedOption(option.longestName())) {
        throw usage(
            "%s is for a command after --; with the job file %s, set it in the file"
                .formatted(option.longestName(), Words.quote(words.getFirst())));
      }
    }
    InputFile file = InputFile.read(context, words.getFirst());
    return new Submission(file.text(), fault -> Failure.in(file.name(), fault));
  }

  private Submission fromFlags() {
    FlagDocument job = new FlagDocument();
    job.put("command", words);
    job.put("--name", name);

    job.put("--count", count);

    job.put("--retries", retries);
    job.put("--retry-delay", retryDelay);
    job.put("--grace", grace);

    job.put("--after", after);
    job.put("--gang", gang ? "true" : null);
    job.put("--service", service ? "true" : null);
    job.put("--workdir", workdir);
    job.put("--image", image);
    job.put("--on-disconnect", onDisconnect);
    requireNonNull(request).addTo(job);
    job.putAll("labels", FlagDocument.entries("--label", labels));
    job.putAll("env", FlagDocument.entries("--env", env));
    try {
      JobFile.parse(job.text());
    } catch (InvalidInput fault) {
      throw usage(job.explain(fault));
    }
    return new Submission(job.text(), fault -> new Failure(job.explain(fault)));
  }

  /** Wrong usage of the command that has these flags. */
  public ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(command).commandLine(), sentence);
  }
}
