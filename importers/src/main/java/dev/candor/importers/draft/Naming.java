package dev.candor.importers.draft;

import dev.candor.importers.source.Setting;
import dev.candor.model.people.Person;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Fits foreign names to Candor's rules. */
public final class Naming {
  private static final int LONGEST_WORD = 63;

  private Naming() {}

  /** The name of a queue, pool or group, with a note on its source if it had to change. */
  public static String word(Setting source, String name) {
    if (name.isEmpty()) {
      throw source.invalid("a name is empty");
    }
    String word =
        Words.clip(name, LONGEST_WORD, "")
            .replaceFirst("^-+(.*[^-])-*$", "$1")
            .replaceAll("[^\\p{L}\\p{M}\\p{N}_-]|^[-\\p{M}]", "_");

    if (!word.equals(name)) {
      source.approximate(Words.quote(name) + " is named " + Words.quote(word));
    }
    return word;
  }

  /** Those of the users that can exist in Candor. The others get a note on their source. */
  public static List<String> users(Setting source, Collection<String> names) {
    List<String> users = new ArrayList<>();
    for (String name : names) {
      try {
        users.add(Names.dotted(name));
      } catch (IllegalArgumentException _) {
        source.approximate(Words.quote(name) + " is left out, since no user can have that name");
      }
    }
    return users;
  }

  /** Likewise for groups, each with its sign. */
  public static List<String> groups(Setting source, Collection<String> names) {
    List<String> groups = new ArrayList<>();
    for (String name : names) {
      try {
        groups.add(Person.GROUP + Person.group(name));
      } catch (IllegalArgumentException _) {
        source.approximate(Words.quote(name) + " is left out, since no group can have that name");
      }
    }
    return groups;
  }
}
