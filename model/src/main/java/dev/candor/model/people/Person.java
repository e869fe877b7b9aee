package dev.candor.model.people;

import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.Collection;
import java.util.Set;

/** A user, with all the groups that they are in. */
public record Person(String user, Set<String> groups) {
  /** Before a group's name, wherever users are named. */
  public static final String GROUP = "@";

  /** Whether the list names them, or one of their groups. */
  public boolean isAmong(Collection<String> names) {
    return names.contains(user) || groups.stream().anyMatch(group -> names.contains(GROUP + group));
  }

  /** Whether the name is that of one of their groups, with its sign. */
  public boolean isIn(String name) {
    return name.startsWith(GROUP) && groups.contains(name.substring(1));
  }

  /** Checks the name of a user, or that of a group with its sign. */
  public static String userOrGroup(String name) {
    return name.startsWith(GROUP) ? GROUP + group(name.substring(1)) : Names.dotted(name);
  }

  /** Directories have groups such as "Domain Users" and "/lab/vision". */
  public static String group(String name) {
    if (name.isBlank() || name.startsWith(GROUP) || !name.equals(name.strip())) {
      throw new IllegalArgumentException(Words.quote(name) + " is not the name of a group");
    }
    return Names.title(name);
  }
}
