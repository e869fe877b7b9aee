package dev.candor.server.report;

import dev.candor.model.text.Durations;

/** The jobs of one queue that wait for one reason, and the time that they have spent on it. */
final class WaitSeries {
  private long jobs;
  private long countedTo;
  private long millis;
  private long shownMillis;

  synchronized void change(int difference, long at) {
    millis += jobs * Math.max(0, at - countedTo);
    countedTo = Math.max(countedTo, at);
    jobs += difference;
  }

  synchronized void add(long moreMillis) {
    millis += moreMillis;
  }

  synchronized double jobs() {
    return (double) jobs;
  }

  /** A scrape may run ahead of an event that is being committed, and a counter must never fall. */
  synchronized double seconds(long now) {
    shownMillis = Math.max(shownMillis, millis + jobs * Math.max(0, now - countedTo));
    return Durations.seconds(shownMillis);
  }
}
