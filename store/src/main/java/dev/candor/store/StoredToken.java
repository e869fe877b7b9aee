package dev.candor.store;

import dev.candor.model.api.Role;

/** A token without its secret, of which only the hash is kept. */
public record StoredToken(String id, String hash, String user, Role role, long createdAt) {
  /** Before the hash of one that a restore brought back, so that no secret matches it. */
  public static final String UNCONFIRMED = "?";

  /** The id of the token in the data folder. */
  public static final String ADMIN_ID = "admin";

  /** The id of the token that a federation's routers show. Its user is the cluster's name. */
  public static final String FEDERATION_ID = "federation";

  /** How the ids of login links and sessions begin, which are kept among the tokens. */
  public static final String LOGIN = "login:";

  public boolean isConfirmed() {
    return !hash.startsWith(UNCONFIRMED);
  }

  public StoredToken confirmed() {
    return new StoredToken(id, hash.replace(UNCONFIRMED, ""), user, role, createdAt);
  }
}
