package dev.candor.cli;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Shell;
import dev.candor.cli.slurm.ProcessSession;
import dev.candor.cli.steps.RemoteShell;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.text.Json;
import dev.candor.slurm.SlurmCommands;
import java.util.List;

/** Reads the command line, and runs the command that it names. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (readsJobs(arguments)) {
      prepareJson();
    }
    System.exit(run(Context.system(), arguments));
  }

  /** An agent does not, and would keep those classes on every node. Nor does an srun in a job. */
  private static boolean readsJobs(String[] arguments) {
    boolean agent = arguments.length > 0 && arguments[0].equals("agent");
    boolean step = arguments.length > 1 && List.of("srun", "slurmstepd").contains(arguments[1]);
    return !agent && !step;
  }

  /**
   * Jackson takes as long to learn how a job is read as picocli takes to read the command line, so
   * the two go side by side.
   */
  public static void prepareJson() {
    Thread.ofPlatform()
        .name("prepare-json")
        .daemon()
        .start(() -> List.of(JobView.class, AttemptView.class).forEach(Json.MAPPER::readerFor));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(Context context, String... arguments) {
    try {
      for (String argument : arguments) {
        if (Shell.isMangled(argument)) {
          throw new Failure(
              "the argument " + Shell.mangled(argument) + ", which cannot be passed on");
        }
      }
      // These two have other programs' rules for their arguments.
      if (arguments.length > 1 && List.of("slurm", "rsh").contains(arguments[0])) {
        List<String> rest = List.of(arguments).subList(1, arguments.length);
        ProcessSession session = new ProcessSession(context);
        return arguments[0].equals("slurm")
            ? SlurmCommands.run(session, rest.getFirst(), rest.subList(1, rest.size()))
            : new RemoteShell(context, session.client()).run(rest, session.inheritance(true).env());
      }
      return Commands.run(context, arguments);
    } catch (Exception | VirtualMachineError | AssertionError fault) {
      return Errors.report(fault, context);
    }
  }
}
