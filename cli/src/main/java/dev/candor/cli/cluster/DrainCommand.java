package dev.candor.cli.cluster;

import dev.candor.cli.jobs.DryRunText;
import dev.candor.client.CandorClient;
import dev.candor.model.text.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "drain",
    header = {"candor drain n1 n2 --reason 'new fans'", "candor drain n1 --deadline 2h --dry-run"},
    description = {
      "Start no more tasks on nodes.",
      "",
      "Tasks that are running may finish. Those that a deadline ends run again elsewhere, without using up a retry. A drained node takes nothing from now on; for maintenance at a later time, use 'candor window add'."
    })
public final class DrainCommand extends NodeAction {
  /** With so long to go, much work could still have started and ended. */
  private static final Duration DISTANT = Duration.ofHours(1);

  @Option(
      names = "--deadline",
      paramLabel = "DURATION",
      description = "After this long, end the tasks that are left as drained. 0s is at once.")
  private @Nullable Duration deadline;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for everyone who looks at the node or waits for it.")
  private @Nullable String reason;

  @Option(
      names = "--dry-run",
      description =
          "Change nothing; show which jobs would start at another time, and which tasks would be stopped.")
  private boolean dryRun;

  @Override
  public Integer call() {
    if (dryRun && names.size() > 1) {
      throw usage(
          "--dry-run takes one node, since it would try each as if the others stayed in service");
    }
    CandorClient client = client();
    if (deadline != null && deadline.compareTo(DISTANT) >= 0) {
      context.remark(
          "A drained node starts nothing from now on. To keep it working until the deadline, use instead: candor window add --nodes %s --from %s --for DURATION"
              .formatted(String.join(",", names), Durations.exact(deadline.toMillis())));
    }
    if (dryRun) {
      print(client.dryRunDrain(names.getFirst(), deadline), new DryRunText(context)::printEffects);
      return ExitCode.OK;
    }
    return changeEach(name -> client.drain(name, deadline, reason));
  }
}
