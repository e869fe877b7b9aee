package dev.candor.scheduler.backlog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** All cohorts: those that each pass looks at, and those that sleep until room comes for them. */
public final class Cohorts {
  private final Map<Cohort.Key, Cohort> all = new LinkedHashMap<>();
  private final Map<Sleepers.Key, Sleepers> sleeping = new LinkedHashMap<>();

  /** It may still have some that have fallen asleep or been dropped. */
  private final List<Cohort> awake = new ArrayList<>();

  Cohorts() {}

  /** Some may have emptied since the last pass. */
  public Collection<Cohort> all() {
    return all.values();
  }

  public Collection<Sleepers> sleepers() {
    return sleeping.values();
  }

  /** Likewise. Callers must not change the list. */
  public List<Cohort> awake() {
    awake.removeIf(Cohort::leavesList);
    return awake;
  }

  /** Counts a shape in. */
  Cohort join(Cohort.Key key) {
    Cohort cohort = all.computeIfAbsent(key, Cohort::new);
    cohort.countShape(1);
    wake(cohort);
    return cohort;
  }

  void leave(Cohort cohort) {
    if (cohort.countShape(-1) == 0) {
      wake(cohort);
      all.remove(cohort.key());
    }
  }

  /** Wakes those that the free room may help, and all of the sleepers that fail the test. */
  public void wakeUnless(Predicate<Sleepers> undisturbed) {
    for (Sleepers sleepers : List.copyOf(sleeping.values())) {
      (undisturbed.test(sleepers) ? sleepers.helped() : sleepers.cohorts().toList())
          .forEach(this::wake);
    }
  }

  void wake(Cohort cohort) {
    Sleepers sleepers = cohort.sleepers();
    if (sleepers != null) {
      sleepers.remove(cohort);
      if (sleepers.isEmpty()) {
        sleeping.remove(sleepers.key());
      }
      cohort.setSleepers(null);
    }
    if (cohort.joinsList()) {
      awake.add(cohort);
    }
  }

  /** For one that has too little room, and no other obstacle or hope. */
  public void noteLack(Cohort cohort) {
    if (cohort.hasLackedLong()) {
      Sleepers sleepers =
          sleeping.computeIfAbsent(Sleepers.Key.of(cohort), key -> new Sleepers(key, cohort));
      sleepers.add(cohort);
      cohort.setSleepers(sleepers);
    }
  }
}
