package dev.candor.model.people;

import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The users and groups that somebody knows of, for finding the names that match nobody. This
 * machine's own accounts and groups count too.
 */
public record KnownNames(Set<String> users, Set<String> groups) {
  /** Those of a configuration's own groups. */
  public static KnownNames of(Map<String, List<String>> groups) {
    Set<String> users = new HashSet<>();
    groups.values().forEach(users::addAll);
    return new KnownNames(users, groups.keySet());
  }

  public KnownNames and(Collection<String> moreUsers, Collection<Attestation> words) {
    Set<String> allUsers = new HashSet<>(users);
    Set<String> allGroups = new HashSet<>(groups);
    allUsers.addAll(moreUsers);
    for (Attestation word : words) {
      allUsers.add(word.user());
      allGroups.addAll(word.groups());
    }
    return new KnownNames(allUsers, allGroups);
  }

  /** For the groups that are written as users. */
  public List<String> slips(Collection<String> names) {
    return names.stream()
        .filter(this::isSlip)
        .map(
            name ->
                "%s is a group, not a user who is known here; write \"@%1$s\" to mean its members"
                    .formatted(name))
        .toList();
  }

  /** Those, and one for the other names that match nobody so far. */
  public List<String> warnings(Collection<String> names) {
    List<String> strangers =
        names.stream()
            .filter(
                name ->
                    name.startsWith(Person.GROUP)
                        ? !isGroup(name.substring(1))
                        : !isUser(name) && !isSlip(name))
            .toList();
    List<String> warnings = new ArrayList<>(slips(names));
    if (!strangers.isEmpty()) {
      warnings.add(
          "%s %s nobody so far: no token, sign-in, machine or entry under \"groups\" has such a name"
              .formatted(Words.list(strangers), strangers.size() == 1 ? "matches" : "match"));
    }
    return warnings;
  }

  private boolean isSlip(String name) {
    return !name.startsWith(Person.GROUP) && !isUser(name) && isGroup(name);
  }

  private boolean isUser(String name) {
    return users.contains(name) || isLocal(name, false);
  }

  private boolean isGroup(String name) {
    return groups.contains(name) || isLocal(name, true);
  }

  private static boolean isLocal(String name, boolean group) {
    UserPrincipalLookupService accounts = FileSystems.getDefault().getUserPrincipalLookupService();
    try {
      var _ =
          group ? accounts.lookupPrincipalByGroupName(name) : accounts.lookupPrincipalByName(name);
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
