package dev.candor.cli.cluster;

import dev.candor.client.CandorClient;
import picocli.CommandLine.Command;

@Command(
    name = "resume",
    header = "candor resume n1",
    description = "Put nodes back in service that are drained, suspended, or avoided by jobs.")
public final class ResumeCommand extends NodeAction {
  @Override
  public Integer call() {
    CandorClient client = client();
    return changeEach(client::resume);
  }
}
