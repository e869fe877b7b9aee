package dev.candor.agent.process;

/**
 * A process that has started and is not yet reaped.
 *
 * @param folder the one that it runs in
 */
public record Child(Leader leader, int pidfd, String folder) {
  int pid() {
    return leader.pid();
  }
}
