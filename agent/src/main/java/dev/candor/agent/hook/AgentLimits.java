package dev.candor.agent.hook;

/**
 * How much of its machine an agent lets tasks fill, beyond what they ask for.
 *
 * @param processes the most processes and threads of one attempt
 * @param outputBytes how much of the end of each stream is kept
 * @param keptBytes how much the output and scratch folders of all ended attempts may take
 */
public record AgentLimits(long processes, long outputBytes, long keptBytes) {
  public static final AgentLimits DEFAULT = new AgentLimits(16_384, 256L << 20, 10L << 30);

  /** Throws IllegalArgumentException with a message for the operator. */
  public void check() {
    if (processes < 1 || processes > 4_000_000) {
      throw new IllegalArgumentException("--max-processes must be from 1 to 4000000");
    }
    if (outputBytes < 4_096) {
      throw new IllegalArgumentException("--max-output must be at least 4Ki");
    }
    if (keptBytes < outputBytes) {
      throw new IllegalArgumentException("--keep-output must be at least as much as --max-output");
    }
  }
}
