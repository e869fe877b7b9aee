package dev.candor.slurm.command;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One of Slurm's commands. */
public interface SlurmCommand {
  /** The release of Slurm whose behaviour these commands are tested against. */
  String VERSION = "22.05.8";

  String CLUSTER = "candor";

  /** What follows its name in the first line of its help. */
  String usage();

  Getopt getopt();

  /** The options that it knows and cannot obey, with the reasons. */
  Map<String, String> refused();

  default Options parse(List<String> words) {
    return getopt().parse(words);
  }

  /** Gives the exit code, or throws a {@link SlurmError}. */
  int run(Session session, Options options) throws IOException, InterruptedException;
}
