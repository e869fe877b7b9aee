package dev.candor.store;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Role;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import org.jspecify.annotations.Nullable;

/**
 * A token without its secret, of which only the hash is kept.
 *
 * @param parent the id of the token that it stems from, and is revoked with
 * @param origin null if an admin made it
 */
public record StoredToken(
    String id,
    String hash,
    String user,
    Role role,
    long createdAt,
    @Nullable Long expiresAt,
    @Nullable String parent,
    @Nullable Origin origin) {
  /** Before the hash of one that a restore brought back, so that no secret matches it. */
  public static final String UNCONFIRMED = "?";

  /** The id of the token in the data folder. */
  public static final String ADMIN_ID = "admin";

  /** The id of the token that a federation's routers show. Its user is the cluster's name. */
  public static final String FEDERATION_ID = "federation";

  /** How the ids of login links and sessions begin, which are kept among the tokens. */
  public static final String LOGIN = "login:";

  /**
   * How its user came by it.
   *
   * @param via the machine or the provider
   * @param groups what that said of them
   */
  public record Origin(Means means, @Nullable String via, @Nullable Attestation groups) {}

  /** One that an admin has made, for good. */
  public StoredToken(String id, String hash, String user, Role role, long createdAt) {
    this(id, hash, user, role, createdAt, null, null, null);
  }

  public Means means() {
    return origin == null ? Means.TOKEN : origin.means();
  }

  public @Nullable Attestation groups() {
    return origin == null ? null : origin.groups();
  }

  public boolean hasExpired(long now) {
    return expiresAt != null && now >= expiresAt;
  }

  /** The token that a long connection rests on. A machine's tickets are renewed all the time. */
  public String anchor() {
    return means() == Means.MACHINE ? requireNonNull(parent) : id;
  }

  public boolean isConfirmed() {
    return !hash.startsWith(UNCONFIRMED);
  }

  public StoredToken confirmed() {
    return new StoredToken(
        id, hash.replace(UNCONFIRMED, ""), user, role, createdAt, expiresAt, parent, origin);
  }
}
