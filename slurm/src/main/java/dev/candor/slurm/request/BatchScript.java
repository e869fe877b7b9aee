package dev.candor.slurm.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Translation;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Exports;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A batch script, and the job file that carries its text. */
public final class BatchScript {
  /** Linux passes no variable longer than 128 KiB. */
  private static final int MAX_BYTES = 120 << 10;

  private static final List<String> SETTINGS =
      List.of(
          "EXACT",
          "EXPORT_ENV",
          "KILL_BAD_EXIT",
          "LABELIO",
          "MPI_TYPE",
          "OVERLAP",
          "TIME_FORMAT",
          "UNBUFFEREDIO",
          "WAIT");

  private final String text;

  /** Windows line ends are mended. */
  public BatchScript(String given) {
    if (given.getBytes(UTF_8).length > MAX_BYTES) {
      throw new SlurmError(
          "the script is larger than the limit of 120 KiB; submit a short one that calls it");
    }
    // A carriage return inside a line is meant, as in a command that deletes them.
    text = given.contains("\n") ? given.replace("\r\n", "\n") : given.replace('\r', '\n');
    if (text.isBlank()) {
      throw new SlurmError("Batch script is empty!");
    }
    if (!text.stripLeading().matches("(?s)#![ \t]*\\S.*")) {
      throw new SlurmError(
          SlurmError.Form.ERROR,
          """
          This does not look like a batch script.  The first
          line must start with #! followed by the path to an interpreter.
          For instance: #!/bin/sh""",
          1);
    }
  }

  /** Whether the text is a script and not a job file, which may have Candor for its interpreter. */
  public static boolean isOne(String text) {
    return text.lines()
            .takeWhile(line -> !Directives.isCommand(line))
            .anyMatch(line -> Directives.isDirective(line) || Directives.isForeign(line))
        || text.lines()
            .findFirst()
            .filter(first -> first.matches("#!(?!.*\\bcandor\\s+(submit|run)\\b).*"))
            .isPresent();
  }

  /** The script's own, then those of SBATCH_ variables, and then the command line's. */
  public Options options(Map<String, String> env, Options typed) {
    Options all =
        Directives.parse(text).then(JobOptionTable.ofVariables(env, "SBATCH_")).then(typed);
    if (!all.has("ignore-pbs")) {
      Directives.refuseForeign(text);
    }
    return all;
  }

  /**
   * For Candor's own commands, whose faults have a line.
   *
   * @param words the script's path, and its arguments
   * @param lines options that count as typed after the script's own
   * @param watched whether someone waits to see output that the script sends to no file
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(
      String text, List<String> words, List<String> lines, Invocation invocation, boolean watched) {
    try {
      BatchScript script = new BatchScript(text);
      Options options =
          script.options(
              invocation.env(),
              lines.stream()
                  .map(line -> Directives.parse(0, line))
                  .reduce(Options.NONE, Options::then));
      options.refuse(
          Map.of(
              "test-only",
              "use 'candor submit --dry-run'",
              "wrap",
              "use 'candor submit -- sh -c COMMAND'",
              "wait",
              "use 'candor run' or sbatch"));
      return switch (script.job(options, words, invocation, watched)) {
        case Batch.OneJob(Entries file) -> Translation.ofJobs(file, Directives.missed(script.text));
        case GangArray _ ->
            throw options
                .find("array")
                .orElseThrow()
                .refused("elements that span nodes are a job each; submit them with sbatch");
      };
    } catch (SlurmError fault) {
      throw new InvalidInput(
          fault.line(), Words.printable(fault.getMessage().replaceAll("\\s+", " ")));
    } catch (Unavailable fault) {
      throw new InvalidInput(0, Words.printable(fault.inOneLine()));
    }
  }

  /** The arguments are as for {@link #translate}. */
  public Batch job(Options options, List<String> words, Invocation invocation, boolean watched) {
    String file = words.getFirst();
    JobRequest request =
        new JobRequest(
            options, invocation, file.equals("-") ? "sbatch" : file.replaceFirst(".*/", ""));
    Entries job = request.keys();
    Map<String, String> env = request.variables();
    ArrayIndexes array = options.as("array", ArrayIndexes::parse).orElse(null);
    if (array != null) {
      describe(array.tasks(), env);
    }
    options
        .find("export")
        .ifPresent(
            option -> {
              Exports exports = option.as(list -> Exports.parse(list, invocation.env()));
              exports.named().forEach(env::putIfAbsent);
              if (!exports.all()) {
                job.put("inherit_env", false);
                env.put("SLURM_EXPORT_ENV", option.value());
              }
            });
    if (options
        .find("requeue", "no-requeue")
        .filter(option -> option.name().equals("no-requeue"))
        .isPresent()) {
      job.put("once", true);
    }
    // A job inherits none of Slurm's variables, though these are only settings of its commands.
    for (String name : job.plain().containsKey("inherit_env") ? List.<String>of() : SETTINGS) {
      Optional.ofNullable(invocation.env().get("SLURM_" + name))
          .ifPresent(value -> env.putIfAbsent("SLURM_" + name, value));
    }
    if (options.has("get-user-env")) {
      env.put("CANDOR_BATCH_LOGIN", "yes");
    }
    options.text("chdir").ifPresent(folder -> job.put("workdir", folder));
    if (!watched) {
      env.put("CANDOR_BATCH_OUTPUT", options.has("array") ? "slurm-%A_%a.out" : "slurm-%j.out");
    }
    redirect(options, env);
    List<String> arguments = words.subList(1, words.size());
    if (array != null && request.spansNodes()) {
      return new GangArray(
          request.withScript(text.stripLeading(), arguments), array, request.dependencies());
    }
    if (array != null) {
      array.addTo(job);
    }
    request.dependencies().addTo(job);
    return new Batch.OneJob(request.withScript(text.stripLeading(), arguments));
  }

  private static void describe(TaskList tasks, Map<String, String> env) {
    List<TaskList.Run> runs = tasks.runs();
    Map.of(
            "COUNT",
            tasks.size(),
            "MIN",
            runs.getFirst().first(),
            "MAX",
            runs.getLast().last(),
            "STEP",
            runs.size() == 1 ? runs.getFirst().step() : 1)
        .forEach((key, value) -> env.put("SLURM_ARRAY_TASK_" + key, value.toString()));
  }

  private static void redirect(Options options, Map<String, String> env) {
    for (String stream : List.of("output", "error", "input")) {
      options
          .find(stream)
          .ifPresent(
              option -> {
                if (option.value().isEmpty()) {
                  throw option.error("--" + stream + " names no file");
                }
                env.put(
                    "CANDOR_BATCH_" + stream.toUpperCase(Locale.ROOT),
                    option.value().equals("none") ? "/dev/null" : option.value());
              });
    }
    if (options.has("open-mode")) {
      env.put("CANDOR_BATCH_APPEND", appends(options) ? "yes" : "no");
      env.put("SLURM_OPEN_MODE", appends(options) ? "a" : "t");
    }
  }

  /** By --open-mode, of which Slurm reads the first letter. */
  public static boolean appends(Options options) {
    return options
        .find("open-mode")
        .filter(
            option -> {
              if (!option.value().matches("(?i)[at].*")) {
                throw option.error("Invalid --open-mode specification");
              }
              return option.value().matches("(?i)a.*");
            })
        .isPresent();
  }
}
