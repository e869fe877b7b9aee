package dev.candor.agent.hook;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.container.Client;
import dev.candor.agent.disk.Scratch;
import dev.candor.agent.keeper.Remover;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exports;
import dev.candor.agent.process.Limits;
import dev.candor.agent.process.OutputFile;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.Warn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How an attempt will start. Each hook adds its part. */
final class Plan {
  final Launch launch;
  final @Nullable Inheritance inheritance;
  final Account account;
  final Cgroup cgroup;
  final SortedMap<String, String> nodeVariables = new TreeMap<>();
  final SortedMap<String, String> jobVariables = new TreeMap<>();
  final SortedMap<String, String> deviceVariables = new TreeMap<>();

  /** Whether the account is another than the agent's. */
  final boolean switches;

  /** What comes before all those. */
  Exports inherited = Exports.NONE;

  /** And what comes after. */
  Exports last = Exports.NONE;

  String folder = "/";

  @Nullable Scratch scratch;
  @Nullable Path output;
  @Nullable OutputFile file;
  long outputBytes;
  long memoryLimit;
  List<Integer> cores = List.of();
  @Nullable Client client;

  Plan(
      Launch launch,
      @Nullable Inheritance inheritance,
      Account account,
      boolean switches,
      Cgroup cgroup) {
    this.launch = launch;
    this.inheritance = inheritance;
    this.account = account;
    this.switches = switches;
    this.cgroup = cgroup;
  }

  Start start() {
    Long limit = launch.timeLimitMillis();
    Warn warn = launch.warn();
    return new Start(
        launch.id().toString(),
        command(),
        Environment.CHECKPOINT + "=" + jobVariables.get(Environment.CHECKPOINT),
        cgroup,
        requireNonNull(output),
        outputBytes,
        launch.graceMillis(),
        limit == null ? null : TimeLimits.of(limit),
        Start.CutOff.valueOf(launch.onDisconnect().name()),
        client == null
            ? null
            : new Start.Container(
                client.taskFolder(),
                client.idFile(),
                new Remover(client.kill(), client.environment())),
        file,
        warn == null
            ? null
            : new Start.Warning(warn.signal().number(), warn.before().toMillis(), warn.mainOnly()),
        takesStdin(),
        client == null ? requireNonNull(scratch).stopFile() : null);
  }

  boolean takesStdin() {
    return inheritance != null && inheritance.stdin();
  }

  /** The submitter's variables, if the task gets them. */
  Map<String, String> submittersVariables() {
    return inheritance == null || launch.cleanEnv() ? Map.of() : inheritance.env();
  }

  Command command() {
    if (client != null) {
      return new Command(
          client.arguments(),
          Exports.of(client.environment()),
          client.directory().toString(),
          null,
          Limits.NONE,
          false);
    }
    SortedMap<String, String> variables = new TreeMap<>(nodeVariables);
    variables.putAll(jobVariables);
    variables.putAll(deviceVariables);
    variables.remove("PWD"); // The start sets it.
    return new Command(
        launch.command(),
        inherited.and(Exports.of(variables)).and(last),
        folder,
        switches ? account : null,
        inheritance == null ? Limits.NONE : new Limits(inheritance.umask(), inheritance.limits()),
        launch.resources().get(Resources.MEMORY) == 0);
  }
}
