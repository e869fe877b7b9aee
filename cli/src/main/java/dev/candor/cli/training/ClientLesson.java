package dev.candor.cli.training;

import dev.candor.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What people do with the commands that only ask a server. */
final class ClientLesson {
  private static final String JOB_FILE =
      "{name: held, command: echo, resources: {cpu: 1, memory: 1Gi}, time_limit: 1h}";

  private static final String SCRIPT = "#!/bin/sh\n#SBATCH -t 10 --mem=1G --array=1-4\necho hello";

  /** ENDED stands for a job that has run, and WAITING for one that no node can take. */
  private static final List<String> LINES =
      List.of(
          "wait ENDED",
          "status ENDED",
          "status ENDED --attempts --json",
          "status WAITING",
          "status --help",
          "logs ENDED",
          "jobs",
          "why ENDED",
          "why WAITING",
          "update WAITING --time-limit 1h",
          "hold WAITING",
          "release WAITING",
          "submit --dry-run -",
          "import slurm -",
          "slurm sbatch --hold --parsable",
          "slurm squeue -t all",
          "slurm sacct",
          "slurm sinfo",
          "slurm scontrol show job WAITING",
          "slurm scancel --name sbatch",
          "nodes",
          "drain " + PretendNode.NAME,
          "resume " + PretendNode.NAME,
          "window add --from 1d --for 1h --nodes " + PretendNode.NAME,
          "window list",
          "window remove w1",
          "queues",
          "preemptions",
          "usage",
          "waste --since 1h",
          "config show",
          "token list",
          "whoami",
          "login",
          "cancel WAITING");

  /** The throwaway server refuses these, by when they have loaded nearly all that they need. */
  private static final List<String> REFUSED =
      List.of(
          "exec WAITING -- true",
          "forward WAITING 0:80",
          "shell --queue nowhere",
          "signal WAITING USR1",
          "requeue WAITING",
          "retry ENDED",
          "status 999",
          "rsh n1 true",
          "slurm srun --jobid ENDED true",
          "clusters",
          "policy show",
          "move east-1 --to west");

  private ClientLesson() {}

  static List<String> commands() {
    return Stream.concat(LINES.stream(), REFUSED.stream())
        .map(line -> line.split(" ", 2)[0])
        .distinct()
        .toList();
  }

  public static void main(String[] arguments) throws IOException {
    Main.prepareJson();
    String ended = Rehearsal.run("submit --count 2 --memory 64Mi --time-limit 5m -- echo hello");
    String waiting = Rehearsal.run("submit --gpu 1 -- echo hello");
    for (String line : Stream.concat(REFUSED.stream(), LINES.stream()).toList()) {
      Rehearsal.expect(
          REFUSED.contains(line) ? 1 : 0,
          line.replace("ENDED", ended).replace("WAITING", waiting),
          line.contains("slurm") ? SCRIPT : JOB_FILE);
    }

    Rehearsal.expect(2, "status --attempt 1", "");
    Rehearsal.expect(0, "slurm srun --label true", "", inJob(Path.of("").toAbsolutePath()));
  }

  /** The variables of a job's first node, where an srun needs no server. */
  static Map<String, String> inJob(Path scratch) throws IOException {
    Files.createDirectories(scratch.resolve("slurm"));
    return Map.of(
        "SLURM_JOB_ID",
        "1",
        "SLURM_NTASKS",
        "2",
        "CANDOR_BATCH_JOB",
        "1",
        "CANDOR_NODE",
        "n1",
        "CANDOR_BATCH_CPUS",
        "2",
        "CANDOR_GPUS",
        "0",
        "CANDOR_SCRATCH",
        scratch.toString(),
        "_JAVA_SR_SIGNUM",
        "40",
        "PATH",
        "/usr/bin:/bin");
  }
}
