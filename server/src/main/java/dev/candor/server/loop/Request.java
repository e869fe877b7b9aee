package dev.candor.server.loop;

import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A command, and whoever waits for its reply. */
public record Request<T>(Command<T> command, CompletableFuture<T> reply) {
  /** Runs the command. The result makes the reply after the pass, for sending after the commit. */
  Function<Inspector, Runnable> apply(Cluster cluster, long now) {
    try {
      return command.apply(cluster, now).andThen(value -> () -> reply.complete(value));
    } catch (Refusal refusal) {
      // A refusal waits too, since it may rest on something that is not committed yet.
      return _ -> () -> reply.completeExceptionally(refusal);
    }
  }

  public void fail() {
    reply.completeExceptionally(
        new Unavailable(
            "the server is stopping or recovering from a failure, and could not confirm the"
                + " request; try again"));
  }
}
