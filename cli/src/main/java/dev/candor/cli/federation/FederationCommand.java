package dev.candor.cli.federation;

import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.Federation;
import dev.candor.client.RefusedException;

/** A command that only a router answers. */
abstract class FederationCommand extends ClientCommand {
  /** Gives the exit code. */
  abstract int run(Federation federation);

  @Override
  public final Integer call() {
    try {
      return run(client().federation());
    } catch (RefusedException refusal) {
      if (refusal.problem().detail().startsWith("there is no route ")) {
        throw new Failure(
            "this is one cluster's server, and not a federation's router; give the address of a 'candor router' in --server or CANDOR_SERVER");
      }
      throw refusal;
    }
  }
}
