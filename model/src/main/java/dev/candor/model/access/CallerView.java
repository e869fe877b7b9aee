package dev.candor.model.access;

import dev.candor.model.api.Role;
import dev.candor.model.people.Means;
import dev.candor.model.people.Person;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who the server takes the caller for, and why.
 *
 * @param via the token's id, the machine, the provider or the attempt
 * @param token the id of the token that came with the request; null for a task's
 * @param administers the queues whose jobs they may control without being an admin
 * @param noticesTo where the notices of their jobs go: an address, or the names of webhooks
 */
public record CallerView(
    String user,
    Role role,
    Means means,
    String via,
    @Nullable String token,
    @Nullable Instant expiresAt,
    List<String> groups,
    List<String> administers,
    List<String> noticesTo) {
  public Person person() {
    return new Person(user, Set.copyOf(groups));
  }
}
