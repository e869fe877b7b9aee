package dev.candor.scheduler.order;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.queues.Member;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The turns of one leaf: each user's in their own order, and the users by their first. */
final class LeafLine {
  private final Cluster cluster;
  private final Map<Member, UserLine> users = new HashMap<>();
  private final NavigableMap<Rank, UserLine> ranked = new TreeMap<>();

  /** Whether these are overdue depends on what the others hold. */
  private final Set<UserLine> waitingLong = new LinkedHashSet<>();

  LeafLine(Cluster cluster) {
    this.cluster = cluster;
  }

  @Nullable Turn first() {
    return ranked.isEmpty() ? null : ranked.firstEntry().getValue().first();
  }

  void add(Member member, UserLine user) {
    users.put(member, user);
    rank(user);
  }

  void set(Shape shape, @Nullable ActiveJob job) {
    UserLine user =
        users.computeIfAbsent(
            shape.member(), _ -> new UserLine(Collections.emptyNavigableMap(), _ -> false));
    if (user.set(shape, job)) {
      rank(user);
    }
  }

  void sharesChanged(Member member) {
    if (!waitingLong.isEmpty()) {
      List.copyOf(waitingLong).forEach(this::rank);
    }
    UserLine user = users.get(member);
    if (user != null) {
      rank(user);
    }
  }

  private void rank(UserLine user) {
    if (user.rank != null) {
      ranked.remove(user.rank);
      user.rank = null;
    }
    waitingLong.remove(user);
    Turn first = user.first();
    if (first != null) {
      user.rank = Rank.of(first.job(), cluster);
      ranked.put(user.rank, user);
      if (Rank.hasWaitedLong(first.job(), cluster.now())) {
        waitingLong.add(user);
      }
    }
  }
}
