package dev.candor.scheduler.order;

import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.queues.QueueUser;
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
final class LeafOrder {
  private final Ranks ranking;
  private final Map<QueueUser, UserOrder> users = new HashMap<>();
  private final NavigableMap<Rank, UserOrder> ranked = new TreeMap<>();
  private final Map<UserOrder, Rank> ranks = new HashMap<>();

  /** Whether these are overdue depends on what the others hold. */
  private final Set<UserOrder> waitingLong = new LinkedHashSet<>();

  LeafOrder(Ranks ranking) {
    this.ranking = ranking;
  }

  @Nullable Turn first() {
    return ranked.isEmpty() ? null : ranked.firstEntry().getValue().first();
  }

  void add(QueueUser queueUser, UserOrder user) {
    users.put(queueUser, user);
    rank(user);
  }

  void set(Shape shape, @Nullable ActiveJob job) {
    UserOrder user =
        users.computeIfAbsent(
            shape.queueUser(), _ -> new UserOrder(Collections.emptyNavigableMap(), _ -> false));
    if (user.set(shape, job)) {
      rank(user);
    }
  }

  void sharesChanged(QueueUser queueUser) {
    if (!waitingLong.isEmpty()) {
      List.copyOf(waitingLong).forEach(this::rank);
    }
    UserOrder user = users.get(queueUser);
    if (user != null) {
      rank(user);
    }
  }

  private void rank(UserOrder user) {
    Rank old = ranks.remove(user);
    if (old != null) {
      ranked.remove(old);
    }
    waitingLong.remove(user);
    Turn first = user.first();
    if (first != null) {
      Rank rank = ranking.of(first);
      ranks.put(user, rank);
      ranked.put(rank, user);
      if (ranking.hasWaitedLong(first)) {
        waitingLong.add(user);
      }
    }
  }
}
