package dev.candor.agent.attempt;

import dev.candor.agent.hook.Hooks;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.step.Frame;
import dev.candor.agent.step.StepChannel;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hands a step to the keeper, once its task runs. */
public record StepStarter(Attempts attempts, Hooks hooks, Keepers keepers) {
  /** On the loop. It completes on another thread, or fails with a {@link LaunchFailure}. */
  public CompletableFuture<StepChannel> start(ServerMessage.OpenStep step) {
    CompletableFuture<StepChannel> started = new CompletableFuture<>();
    List<String> cgroup = hooks.cgroupOf(step.launch().id());
    attempts.awaitRunning(
        step.launch().id(),
        refusal ->
            refusal.ifPresentOrElse(
                sentence -> started.completeExceptionally(new LaunchFailure(sentence)),
                // A name service may be slow, and its call would hold a virtual thread's carrier.
                () ->
                    Thread.ofPlatform()
                        .name("agent-step")
                        .daemon()
                        .start(() -> connect(step, cgroup, started))));
    return started;
  }

  private void connect(
      ServerMessage.OpenStep step, List<String> cgroup, CompletableFuture<StepChannel> started) {
    try {
      Frame order = hooks.order(step, cgroup).frame();
      StepChannel channel = StepChannel.connect(keepers.folder());
      channel.send(order);
      started.complete(channel);
    } catch (LaunchFailure | RuntimeException failure) {
      started.completeExceptionally(failure);
    } catch (IOException failure) {
      started.completeExceptionally(
          new LaunchFailure(
              "the node's keeper process does not answer: " + FileErrors.describe(failure)));
    }
  }
}
