package dev.candor.slurm;

import dev.candor.client.ClientException;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.control.Scancel;
import dev.candor.slurm.control.Scontrol;
import dev.candor.slurm.node.NodeHelper;
import dev.candor.slurm.report.Associations;
import dev.candor.slurm.report.Sacct;
import dev.candor.slurm.report.Sinfo;
import dev.candor.slurm.report.Squeue;
import dev.candor.slurm.request.JobOptionTable;
import dev.candor.slurm.step.Srun;
import dev.candor.slurm.submit.Salloc;
import dev.candor.slurm.submit.Sbatch;
import java.io.IOException;
import java.util.List;

/** Runs one of Slurm's commands by its name. */
public final class SlurmCommands {
  public static final List<String> NAMES =
      List.of(
          "sbatch",
          "srun",
          "salloc",
          "squeue",
          "sacct",
          "scancel",
          "scontrol",
          "sinfo",
          "sacctmgr",
          "sshare");

  private SlurmCommands() {}

  private static SlurmCommand named(String name) {
    return switch (name) {
      case "sbatch" -> new Sbatch();
      case "srun" -> new Srun();
      case "salloc" -> new Salloc();
      case "squeue" -> new Squeue();
      case "sacct" -> new Sacct();
      case "scancel" -> new Scancel();
      case "scontrol" -> new Scontrol();
      case "sinfo" -> new Sinfo();
      case "sacctmgr" -> Associations.SACCTMGR;
      case "sshare" -> Associations.SSHARE;
      default -> throw new SlurmError("Candor has only " + Words.list(NAMES));
    };
  }

  /** Gives its exit code. */
  public static int run(Session session, String name, List<String> words)
      throws InterruptedException {
    try {
      return name.equals(NodeHelper.NAME)
          ? NodeHelper.run(session)
          : run(session, name, named(name), words);
    } catch (SlurmError error) {
      return error.report(session, name);
    } catch (IOException fault) {
      return new SlurmError(FileErrors.describe(fault)).report(session, name);
    } catch (ClientException fault) {
      String cause =
          (fault.isTemporary() ? "Unable to contact slurm controller (connect failure): " : "")
              + fault.getMessage();
      return (name.equals("squeue")
              ? SlurmError.bare("slurm_load_jobs error: " + cause)
              : new SlurmError(cause))
          .report(session, name);
    }
  }

  private static int run(Session session, String name, SlurmCommand command, List<String> words)
      throws IOException, InterruptedException {
    Options options = command.parse(words);
    if (options.has("help", "usage")) {
      session.print("Usage: " + name + " " + command.usage());
      session.print(
          "This is Candor's "
              + name
              + ". Slurm's manual tells what the options mean, and Candor's slurm.md what differs.\n");
      session.print(command.getopt().synopses(option -> !command.refused().containsKey(option)));
      return 0;
    }
    if (options.has("version")) {
      session.print("slurm " + SlurmCommand.VERSION);
      return 0;
    }
    options.refuse(command.refused());
    JobOptionTable.checkCluster(options);
    return command.run(session, options);
  }
}
