package dev.candor.model.config;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * What binds each user separately, in a queue or in the whole cluster.
 *
 * @param named in the file's order: for users and groups, the limits that replace the general one
 * @param given the keys that each of those entries sets itself
 */
public record UserLimits(
    Limit general, SequencedMap<String, Limit> named, Map<String, List<String>> given) {
  static UserLimits read(Fields fields, List<String> keys) {
    Limit general = Limit.read(fields, "user_", Limit.NONE);
    SequencedMap<String, Limit> named = new LinkedHashMap<>();
    Map<String, List<String>> given = new HashMap<>();
    for (Value entry : fields.members("users")) {
      String name = entry.keyAs(Person::userOrGroup);
      Fields own = new Fields(entry, keys);
      named.put(name, Limit.read(own, "", general));
      given.put(name, keys.stream().filter(key -> own.get(key).isPresent()).toList());
    }
    return new UserLimits(general, named, given);
  }

  public Limit of(Person person) {
    return named.isEmpty()
        ? general
        : new Limit(
            limitFor(person, "max").resources(),
            limitFor(person, "max_running_jobs").runningJobs(),
            limitFor(person, "budget").budget());
  }

  private Limit limitFor(Person person, String setting) {
    return entry(person, setting).map(named::get).orElse(general);
  }

  /** The key of a setting such as "max" that binds them. */
  public String keyOf(Person person, String setting) {
    return entry(person, setting).map(name -> "users." + name + ".").orElse("user_") + setting;
  }

  /**
   * Of those that have the setting: their own, or else the first that is for one of their groups.
   */
  private Optional<String> entry(Person person, String setting) {
    return Stream.concat(
            Stream.of(person.user()),
            person.groups().isEmpty()
                ? Stream.empty()
                : named.keySet().stream().filter(person::isIn))
        .filter(name -> given.getOrDefault(name, List.of()).contains(setting))
        .findFirst();
  }
}
