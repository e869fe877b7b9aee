package dev.candor.store;

import dev.candor.model.api.Role;

/** A token without its secret, of which only the hash is kept. */
public record StoredToken(String id, String hash, String user, Role role, long createdAt) {
  /** Before the hash of one that a restore brought back, so that no secret matches it. */
  public static final String UNCONFIRMED = "?";

  public boolean isConfirmed() {
    return !hash.startsWith(UNCONFIRMED);
  }

  public StoredToken confirmed() {
    return new StoredToken(id, hash.replace(UNCONFIRMED, ""), user, role, createdAt);
  }
}
