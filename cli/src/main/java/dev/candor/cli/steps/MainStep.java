package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.cli.connect.Retries;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.RefusedException;
import dev.candor.client.Step;
import dev.candor.model.step.StepMessage;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;

/** The main step of an interactive job, once it runs on this node. */
public record MainStep(Step step, String node) {
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);

  /**
   * Empty if the job ends first. The open step is also what tells the server that somebody is still
   * waiting.
   */
  public static Optional<MainStep> await(
      Context context, CandorClient client, String job, StepMessage.Open open)
      throws InterruptedException {
    Retries patience = new Retries(context);
    while (!patience.ask(() -> client.job(job)).value().state().hasEnded()) {
      Optional<MainStep> started = tryToStart(client, job, open);
      if (started.isPresent()) {
        return started;
      }
      Thread.sleep(BETWEEN_TRIES);
    }
    return Optional.empty();
  }

  /** An attempt may fail on one node, and the next start on another. */
  private static Optional<MainStep> tryToStart(
      CandorClient client, String job, StepMessage.Open open) throws InterruptedException {
    try {
      Step step = client.step(job, null);
      step.send(open);
      if (step.receive() instanceof StepMessage.Started start) {
        return Optional.of(new MainStep(step, start.node()));
      }
      step.close();
    } catch (ClientException fault) {
      if (!fault.isTemporary()
          && !(fault instanceof RefusedException refusal
              && refusal.problem().status() == HttpURLConnection.HTTP_CONFLICT)) {
        throw fault;
      }
    }
    return Optional.empty();
  }
}
