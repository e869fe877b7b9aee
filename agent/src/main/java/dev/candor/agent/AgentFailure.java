package dev.candor.agent;

/** The agent cannot start or go on. The message is one sentence that says what to do. */
public final class AgentFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  AgentFailure(String message) {
    super(message);
  }
}
