package dev.candor.server.loop;

import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.server.backlog.BacklogFull;
import dev.candor.server.lead.Duty;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command, and whoever waits for its reply. */
public record Request<T>(Command<T> command, CompletableFuture<T> reply) {
  /** Runs the command. The result makes the reply after the pass, for sending after the commit. */
  Function<Inspector, Runnable> apply(LeaderState cluster, long now) {
    try {
      Function<Inspector, T> reading = command.apply(cluster, now);
      return inspector -> answer(reading, inspector);
    } catch (Refusal | BacklogFull refusal) {
      // A refusal waits too, since it may rest on something that is not committed yet.
      return _ -> () -> reply.completeExceptionally(refusal);
    }
  }

  /** A reading changes nothing, so a fault in it is no cause to drop the cluster's memory. */
  private Runnable answer(Function<Inspector, T> reading, Inspector inspector) {
    try {
      T value = reading.apply(inspector);
      return () -> reply.complete(value);
    } catch (RuntimeException | StackOverflowError fault) {
      return () -> reply.completeExceptionally(fault);
    }
  }

  /** The cause is null if the server is stopping, or has given up the lead. */
  public void fail(@Nullable Throwable cause) {
    reply.completeExceptionally(
        new Unavailable(
            (cause == null ? "the server has ceased to lead" : Duty.Refuse.after(cause).detail())
                + "; it could not confirm the request, so try again"));
  }
}
