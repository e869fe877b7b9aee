package dev.candor.federation.homes;

import dev.candor.federation.store.Unfinished;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the job files that must share a home. */
final class RelatedJobs {
  private RelatedJobs() {}

  /**
   * Those that depend on this one or that it depends on, however indirectly, and itself, in the
   * same order.
   */
  static List<Unfinished> of(String ticket, List<Unfinished> all) {
    Map<Long, String> owners = new HashMap<>();
    all.forEach(home -> home.jobs().forEach(job -> owners.put(job, home.ticket())));
    Map<String, List<String>> neighbours = new HashMap<>();
    for (Unfinished home : all) {
      for (long needed : home.needs()) {
        // A job that has ended ties nobody to its cluster. A moved one is found when they move.
        String owner = owners.get(needed);
        if (owner != null) {
          neighbours.computeIfAbsent(home.ticket(), _ -> new ArrayList<>()).add(owner);
          neighbours.computeIfAbsent(owner, _ -> new ArrayList<>()).add(home.ticket());
        }
      }
    }
    Set<String> reached = new HashSet<>();
    Deque<String> next = new ArrayDeque<>(List.of(ticket));
    while (!next.isEmpty()) {
      String one = next.pop();
      if (reached.add(one)) {
        next.addAll(neighbours.getOrDefault(one, List.of()));
      }
    }
    return all.stream().filter(home -> reached.contains(home.ticket())).toList();
  }
}
