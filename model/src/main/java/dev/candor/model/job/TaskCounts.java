package dev.candor.model.job;

/** A job's tasks by state. */
public record TaskCounts(int waiting, int running, int succeeded, int failed, int cancelled) {
  public int total() {
    return waiting + running + succeeded + failed + cancelled;
  }
}
