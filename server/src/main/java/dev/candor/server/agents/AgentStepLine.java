package dev.candor.server.agents;

import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.server.loop.JobCommands;
import java.util.function.Consumer;

/** One step's share of an agent's connection. */
final class AgentStepLine implements StepLine {
  private final Connection connection;
  private final int number;

  AgentStepLine(
      Connection connection,
      String id,
      JobCommands.StepTarget target,
      StepMessage.Open open,
      Consumer<StepMessage> listener) {
    this.connection = connection;
    number = connection.addStep(listener);
    connection.send(
        new ServerMessage.OpenStep(number, id, open, target.launch(), target.inheritance()));
  }

  /** Returns once it has left, or never will. */
  @Override
  public void send(StepMessage message) {
    connection.enqueue(new StepTraffic(number, message)).join();
  }

  @Override
  public void close(String cause) {
    if (connection.removeStep(number)) {
      connection.send(new StepTraffic(number, StepMessage.Ended.because(cause)));
    }
  }
}
