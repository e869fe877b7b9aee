package dev.candor.model.config;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/**
 * What binds each user separately, in a queue or in the whole cluster.
 *
 * @param named in the file's order: for users and groups, the limits that replace the general one
 */
public record UserLimits(Limit general, SequencedMap<String, Limit> named) {
  static UserLimits read(Fields fields, List<String> keys) {
    Limit general = Limit.read(fields, "user_", Limit.NONE);
    SequencedMap<String, Limit> named = new LinkedHashMap<>();
    for (Value entry : fields.members("users")) {
      named.put(entry.keyAs(Person::userOrGroup), Limit.read(new Fields(entry, keys), "", general));
    }
    return new UserLimits(general, named);
  }

  public Limit of(Person person) {
    return person.entryIn(named).map(named::get).orElse(general);
  }

  /** The key of a setting such as "max" that binds them. */
  public String keyOf(Person person, String setting) {
    return person.entryIn(named).map(name -> "users." + name + ".").orElse("user_") + setting;
  }
}
