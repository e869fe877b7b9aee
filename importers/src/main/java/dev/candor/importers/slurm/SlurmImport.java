package dev.candor.importers.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Inheritance;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates a batch script into a job file that carries the script's text. */
public final class SlurmImport {
  /** Linux passes no variable longer than 128 KiB. */
  private static final int MAX_BYTES = 120 << 10;

  private static final List<String> OTHER_COMMANDS =
      List.of("sacct", "salloc", "sbatch", "sbcast", "scancel", "scontrol", "squeue", "sstat");

  private final String script;
  private final Invocation invocation;
  private final Setting options;
  private final Entries job = new Entries();
  private final Map<String, String> env = new TreeMap<>();

  private SlurmImport(String script, Invocation invocation) {
    this.script = script;
    this.invocation = invocation;
    this.options = Setting.of(Directives.parse(script, invocation.options()));
  }

  /** Whether the text is a script and not a job file, which may have Candor for its interpreter. */
  public static boolean isScript(String text) {
    return text.lines()
            .takeWhile(line -> !Directives.isCommand(line))
            .anyMatch(line -> Directives.isDirective(line) || Directives.isForeign(line))
        || text.lines()
            .findFirst()
            .filter(first -> first.matches("#!(?!.*\\bcandor\\s+(submit|run)\\b).*"))
            .isPresent();
  }

  /**
   * Reads the script's text.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text, Invocation invocation) {
    if (text.getBytes(UTF_8).length > MAX_BYTES) {
      throw new InvalidInput(
          0, "the script is larger than the limit of 120 KiB; submit a short one that calls it");
    }
    // A carriage return inside a line is meant, as in a command that deletes them.
    String script = text.contains("\n") ? text.replace("\r\n", "\n") : text.replace('\r', '\n');
    if (!script.stripLeading().matches("(?s)#![ \t]*\\S.*")) {
      throw new InvalidInput(
          1, "a batch script starts with #! and its interpreter, such as #!/bin/bash");
    }
    Directives.refuseForeign(script);
    return new SlurmImport(script, invocation).translate();
  }

  private Translation translate() {
    refuse("--hold", "a job cannot be submitted on hold; leave this out, and use 'candor hold'");
    refuse("--test-only", "use 'candor submit --dry-run' instead");
    refuse("--wrap", "use 'candor submit -- sh -c COMMAND' instead");
    Stream.of("--requeue", "--parsable", "--quiet")
        .forEach(key -> options.exactly(key).ifPresent(Setting::take));
    export();
    noteWhatIsMissing();
    String name = identify();
    Optional<ArrayIndexes> indexes =
        options.exactly("--array").map(array -> array.take().as(ArrayIndexes::parse));
    indexes.ifPresent(this::array);
    Allocation allocation = new Allocation(options);
    job.put("resources", Entries.of(allocation.resources()));
    env.putAll(allocation.variables());
    Stream.of("SLURM_JOB_NUM_NODES", "SLURM_NNODES").forEach(key -> env.put(key, "1"));
    Stream.of("SLURM_NODEID", "SLURM_PROCID", "SLURM_LOCALID").forEach(key -> env.put(key, "0"));
    options.exactly("--time").ifPresent(this::limitTime);
    options
        .exactly("--dependency")
        .ifPresent(option -> job.put("after", DependencyOption.jobs(option)));
    options
        .exactly("--nice")
        .ifPresent(
            nice -> job.put("priority", nice.text().isEmpty() ? -100 : -nice.take().priority()));
    options.exactly("--chdir").ifPresent(folder -> job.put("workdir", folder.text()));
    job.put(
        "command",
        Stream.concat(
                Stream.of(
                    Inheritance.hasFunctions(invocation.env()) ? "bash" : "/bin/sh",
                    "-c",
                    "eval \"$" + Prologue.START + "\"",
                    name),
                invocation.arguments().stream())
            .toList());
    job.put("env", variables(new Prologue(options, indexes.isPresent())));
    return Translation.ofJobs(job, options.notes(SlurmImport::why));
  }

  private void refuse(String option, String why) {
    Optional<Setting> given = options.exactly(option);
    if (given.isPresent()) {
      throw given.orElseThrow().invalid(why);
    }
  }

  /** As with sbatch, the job inherits the submitter's variables unless told otherwise. */
  private void export() {
    Optional<Setting> option = options.exactly("--export");
    List<String> items = List.of(option.map(Setting::text).orElse("ALL").split(",", -1));
    for (String item : items) {
      String[] sides = item.split("=", 2);
      String own = invocation.env().get(item);
      if (sides.length == 2) {
        env.put(sides[0], sides[1]);
      } else if (own != null && Inheritance.goesAlong(item, own)) {
        if (own.indexOf(0xfffd) >= 0) {
          throw option.orElseThrow().invalid(Words.quote(item) + " has a byte that is not UTF-8");
        }
        env.put(item, own);
      } else if (!item.matches("(?i)ALL|NONE|NIL|")) {
        option
            .orElseThrow()
            .approximate(Words.quote(item) + " is not set here, or is one that is never passed");
      }
    }
    if (items.stream().noneMatch("ALL"::equalsIgnoreCase)) {
      job.put("inherit_env", false);
    }
    if (invocation.folder() != null) {
      env.put("SLURM_SUBMIT_DIR", invocation.folder());
    }
  }

  /** What the script or its submitter may count on, though no directive says so. */
  private void noteWhatIsMissing() {
    invocation.env().keySet().stream()
        .filter(name -> name.startsWith("SBATCH_"))
        .sorted()
        .forEach(
            name ->
                options.dropUse(name, "no variable sets an option; give the option with --sbatch"));
    OTHER_COMMANDS.stream()
        .filter(this::mentions)
        .forEach(
            command ->
                options.dropUse(
                    command,
                    "Candor has no such command, and Slurm's own would take SLURM_JOB_ID for one of its jobs"));
  }

  /** Whether a line that is no comment has this word. */
  private boolean mentions(String command) {
    return Pattern.compile("(?m)^(?![ \\t]*#).*?(?<![\\w./-])" + command + "(?![\\w./-])")
        .matcher(script)
        .find();
  }

  /** Gives the job's name. */
  private String identify() {
    String name =
        options
            .exactly("--job-name")
            .map(given -> given.take().as(Names::title))
            .filter(given -> !given.isBlank())
            .orElse(
                invocation.file().equals("-")
                    ? "sbatch"
                    : invocation.file().replaceFirst(".*/", ""));
    job.put("name", name);
    env.put("SLURM_JOB_NAME", name);
    options.exactly("--partition").ifPresent(this::partition);
    Entries labels = new Entries();
    for (String key : List.of("account", "qos", "comment")) {
      Setting given = options.exactly("--" + key).orElse(null);
      if (given != null) {
        labels.put(key, given.take().as(Names::title));
        if (!key.equals("comment")) {
          env.put("SLURM_JOB_" + key.toUpperCase(Locale.ROOT), given.text());
          given.approximate("it is only the label " + key + ", which placement rules can read");
        }
      }
    }
    job.putIfAny("labels", labels);
    return name;
  }

  private void partition(Setting option) {
    String first = option.take().as(text -> Names.dotted(text.split(",", 2)[0].strip()));
    if (!first.equals(option.text())) {
      option.approximate("a job sits in one queue, so it takes the first");
    }
    job.put("queue", first);
    env.put("SLURM_JOB_PARTITION", first);
  }

  private void array(ArrayIndexes indexes) {
    TaskList tasks = indexes.tasks();
    job.put("indexes", tasks.toString());
    if (indexes.mostAtOnce() > 0) {
      job.put("max_parallel", indexes.mostAtOnce());
    }
    List<TaskList.Run> runs = tasks.runs();
    Map.of(
            "COUNT", tasks.size(),
            "MIN", runs.getFirst().first(),
            "MAX", runs.getLast().last(),
            "STEP", runs.size() == 1 ? runs.getFirst().step() : 1)
        .forEach((key, value) -> env.put("SLURM_ARRAY_TASK_" + key, value.toString()));
  }

  private void limitTime(Setting option) {
    Duration limit = option.take().as(SlurmUnits::limit).orElse(null);
    if (limit != null) {
      job.put("time_limit", limit);
      if (limit.toSecondsPart() != 0) {
        option.approximate("it holds to the second, where Slurm rounds up to a minute");
      }
    }
  }

  /** The long texts go last. */
  private Entries variables(Prologue prologue) {
    Entries variables = new Entries();
    env.forEach(variables::put);
    if (mentions("srun")) {
      variables.put(Prologue.SRUN, prologue.provideSrun());
      options.approximateUse(
          "srun",
          "it starts its command at once, for each task, and heeds only --ntasks and --chdir; start MPI programs with mpirun");
    }
    prologue.redirect(invocation.watched());
    String body = script.stripLeading();
    return variables
        .put(Prologue.START, prologue.text(body.lines().findFirst().orElseThrow()))
        .put(Prologue.SCRIPT, body);
  }

  private static String why(String key) {
    if (Directives.isForeign(key)) {
      return "only #SBATCH lines are read";
    }
    if (key.startsWith("#")) {
      return "sbatch ignores it too: a directive stands before the first command, in capitals, at the start of its line";
    }
    return switch (key) {
      case "--mail-type", "--mail-user" ->
          "Candor sends no mail; 'candor wait' returns when a job has ended";
      case "--constraint", "--nodelist", "--exclude", "--prefer" ->
          "any node will do; to choose, use a queue that is bound to a pool";
      case "--exclusive" -> "the node is shared, unless the queue has whole_nodes";
      case "--no-requeue" -> "a task that is preempted or loses its node always runs again";
      case "--begin" -> "the job starts as soon as it can";
      case "--signal" -> "at its time limit a task gets SIGTERM, and SIGKILL after its grace";
      case "--wait" -> "use 'candor run' or 'candor wait'";
      default -> Setting.NO_COUNTERPART;
    };
  }
}
