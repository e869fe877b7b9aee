package dev.candor.model.people;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Json;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * The groups that a machine or an identity provider has said a user is in.
 *
 * @param at on the wall clock, since it may come from a router
 */
public record Attestation(String user, Source source, List<String> groups, long at) {
  /** A router passes them on in a header. */
  private static final int MOST_BYTES = 16_000;

  private static final long RENEWED_AFTER = Duration.ofDays(1).toMillis();
  private static final long LASTS = Duration.ofDays(30).toMillis();

  /** Each has the last word on its own groups. */
  public enum Source implements Coded {
    MACHINE,
    PROVIDER
  }

  /**
   * Leaves out the groups that no configuration could name.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Attestation of(String user, Source source, Collection<String> groups, long at) {
    if (Namespaces.isUser(user)) {
      throw new IllegalArgumentException(
          Words.quote(user)
              + " is a name for the pods of a Kubernetes namespace, so no person can have it");
    }
    List<String> names = groups.stream().filter(Attestation::isName).distinct().sorted().toList();
    if (Json.MAPPER.writeValueAsBytes(names).length > MOST_BYTES) {
      throw new IllegalArgumentException(
          "%s is in %s groups, whose names are more than the limit of %s bytes"
              .formatted(user, names.size(), MOST_BYTES));
    }
    return new Attestation(Names.dotted(user), source, names, at);
  }

  private static boolean isName(String group) {
    try {
      return Person.group(group).equals(group);
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  /**
   * Whether it changes or renews what the other said. One from the future was made by a wrong
   * clock.
   */
  public boolean supersedes(Attestation other, long wallNow) {
    return groups.equals(other.groups)
        ? at - other.at > RENEWED_AFTER
        : at >= other.at || other.at > wallNow;
  }

  /** Whether its source has been silent for too long by that moment. */
  boolean hasLapsed(long moment) {
    return moment - at > LASTS;
  }

  public Attestation repeatedAt(long moment) {
    return new Attestation(user, source, groups, moment);
  }

  public Attestation withdrawnAt(long moment) {
    return new Attestation(user, source, List.of(), moment);
  }
}
