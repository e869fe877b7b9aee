package dev.candor.importers.yunikorn;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.source.Setting;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What each user may hold and run in a queue. A limit by name replaces the one for "*" whole. */
record UserLimits(Map<String, Bound> byUser) {
  static final UserLimits NONE = new UserLimits(Map.of());

  private static final String ANYONE = "*";
  private static final int ANY_NUMBER = Integer.MAX_VALUE;

  /** One user's. */
  record Bound(Resources resources, int jobs) {
    static final Bound FREE = new Bound(Resources.NONE, ANY_NUMBER);

    Bound tighter(Bound other) {
      return new Bound(resources.tighter(other.resources), Math.min(jobs, other.jobs));
    }
  }

  static UserLimits read(List<Setting> limits, Units units) {
    Map<String, Bound> byUser = new TreeMap<>();
    for (Setting limit : limits) {
      List<String> names = limit.items("users").stream().map(Setting::text).toList();
      List<String> groups = limit.items("groups").stream().map(Setting::text).toList();
      if (groups.contains(ANYONE) || (names.isEmpty() && groups.isEmpty())) {
        limit.drop("a limit is for users, or for the members of groups that it names");
        continue;
      }
      if (!groups.isEmpty()) {
        limit.approximate(
            "it binds each member of a group, not their sum; for that, give the group a queue");
      }
      limit.get("limit").ifPresent(Setting::take);
      Bound bound =
          new Bound(
              limit.get("maxresources").map(units::read).orElse(Resources.NONE),
              limit
                  .get("maxapplications")
                  .map(Setting::count)
                  .filter(most -> most > 0)
                  .orElse(ANY_NUMBER));
      limit.items("groups").forEach(Setting::take);
      Stream.concat(
              (names.contains(ANYONE) ? List.of(ANYONE) : Naming.users(limit, names)).stream(),
              Naming.groups(limit, groups).stream())
          .forEach(user -> byUser.merge(user, bound, Bound::tighter));
    }
    return new UserLimits(byUser);
  }

  void writeTo(Entries queue) {
    Bound general = byUser.getOrDefault(ANYONE, Bound.FREE);
    write(queue, "user_", general, Bound.FREE);
    Entries users = new Entries();
    byUser.forEach(
        (user, bound) -> {
          if (!bound.equals(general)) {
            users.put(user, write(new Entries(), "", bound, general));
          }
        });
    queue.putIfAny("users", users);
  }

  /** Writes what differs from the bound that would hold otherwise. */
  private static Entries write(Entries keys, String prefix, Bound bound, Bound otherwise) {
    if (!bound.resources().equals(otherwise.resources())) {
      keys.put(prefix + "max", Entries.of(bound.resources()));
    }
    return bound.jobs() == otherwise.jobs()
        ? keys
        : keys.put(prefix + "max_running_jobs", bound.jobs());
  }
}
