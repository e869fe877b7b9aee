package dev.candor.model.pod;

import java.time.Duration;
import java.util.List;

/**
 * What makes a job open: its tasks are pods, which join one by one and are never rerun.
 *
 * @param key the same for all pods that belong together
 * @param quorum so many pods must be there and start together; 0 if any may start alone
 * @param places of a gang that is declared ahead. The job's first groups stand in for its members,
 *     so many each, and a pod takes the place of a stand-in whose group has the same name as its
 *     own
 * @param keepFor how long after the gang's start room is kept for members that are yet to come
 */
public record Application(String key, int quorum, List<Integer> places, Duration keepFor) {
  /** Of a gang whose PodGroup is missing. It is never reached. */
  public static final int UNKNOWN_QUORUM = Integer.MAX_VALUE;

  public static Application plain(String key) {
    return new Application(key, 0, List.of(), Duration.ZERO);
  }

  public boolean formsGang() {
    return quorum > 1 || !places.isEmpty();
  }
}
