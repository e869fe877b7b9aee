package dev.candor.scheduler.verdict;

import dev.candor.scheduler.jobs.TrackRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has lately happened on one node. */
final class NodeRecord {
  private static final long REMEMBERED = Duration.ofDays(1).toMillis();
  private static final int MOST_FAILURES = 64;

  /** So that one user's failures do not push out those of others. */
  static final int MOST_OF_A_USER = 8;

  /** The oldest first. One goes when a later attempt of its job does well here. */
  final List<Failure> failures = new ArrayList<>(0);

  private long lastGoodStart = Long.MIN_VALUE;
  private long lastSuccessAt = Long.MIN_VALUE;
  private @Nullable String fault;
  private long faultAt;
  private int suspensions;

  void noteSuccess(long start, long end) {
    lastGoodStart = Math.max(lastGoodStart, start);
    lastSuccessAt = Math.max(lastSuccessAt, end);
  }

  /** The latest start of an attempt that has succeeded. */
  long lastGoodStart() {
    return lastGoodStart;
  }

  OptionalLong lastSuccessAt() {
    return lastSuccessAt == Long.MIN_VALUE ? OptionalLong.empty() : OptionalLong.of(lastSuccessAt);
  }

  void noteFault(String found, long at) {
    fault = found;
    faultAt = at;
  }

  /** What its checks have found since then, even if they pass again. */
  Optional<String> faultSince(long moment) {
    return Optional.ofNullable(fault).filter(_ -> faultAt >= moment);
  }

  /** Returns how often it was suspended before, with no success since. */
  int countSuspension() {
    return suspensions++;
  }

  void forgetSuspensions() {
    suspensions = 0;
  }

  void add(Failure failure) {
    failures.removeIf(old -> failure.endedAt - old.endedAt > REMEMBERED);
    List<Failure> own = failures.stream().filter(old -> old.user.equals(failure.user)).toList();
    if (own.size() >= MOST_OF_A_USER) {
      failures.remove(own.getFirst());
    } else if (failures.size() >= MOST_FAILURES) {
      failures.removeFirst();
    }
    failures.add(failure);
  }

  /** Those of one group of one job. */
  List<Failure> of(TrackRecord track) {
    return failures.stream().filter(failure -> failure.track.equals(track)).toList();
  }

  /** Those that began after every attempt that has succeeded here. */
  Stream<Failure> sinceSuccess() {
    return failures.stream().filter(failure -> failure.attempt.startedAt() > lastGoodStart);
  }
}
