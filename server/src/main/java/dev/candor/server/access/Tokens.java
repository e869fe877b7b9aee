package dev.candor.server.access;

import dev.candor.model.api.Role;
import dev.candor.model.event.Event;
import dev.candor.model.protocol.TaskToken;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The committed tokens, in memory so that checking one costs no query. */
public final class Tokens implements Observer {

  private volatile Map<String, StoredToken> byHash = new ConcurrentHashMap<>();

  /** By hash, what was last known while this server does not lead. */
  private final Map<String, StoredToken> seen = new ConcurrentHashMap<>();

  public Optional<Caller> caller(String secret) {
    return Optional.ofNullable(byHash.get(Secrets.hash(secret))).map(Caller::holding);
  }

  /**
   * For a standby, which hears of no commit. It remembers the answer for when the store is away.
   */
  public Optional<Caller> lookUp(String secret, Store store) {
    String hash = Secrets.hash(secret);
    try {
      store.token(hash).ifPresentOrElse(this::remember, () -> seen.remove(hash));
    } catch (StoreFailure failure) {
      if (!seen.containsKey(hash)) {
        throw failure;
      }
    }
    return Optional.ofNullable(seen.get(hash)).map(Caller::holding);
  }

  /** Tickets come and go, and must not pile up. */
  private void remember(StoredToken token) {
    if (seen.put(token.hash(), token) == null) {
      seen.values().removeIf(old -> old.hasExpired(token.createdAt()));
    }
  }

  /** For a server that does not lead. The token may have been revoked since. */
  public Optional<Caller> lastKnown(String secret) {
    return Optional.ofNullable(seen.get(Secrets.hash(secret))).map(Caller::holding);
  }

  /** The token with this secret, if it is one that awaits confirmation. */
  public Optional<StoredToken> unconfirmed(String secret) {
    return Optional.ofNullable(byHash.get(unconfirmedHash(secret)));
  }

  /** Whether it is the secret of any token, confirmed or not. */
  public boolean knows(String secret) {
    String hash = Secrets.hash(secret);
    return byHash.containsKey(hash)
        || byHash.containsKey(StoredToken.UNCONFIRMED + hash)
        || TaskToken.parse(secret).isPresent();
  }

  public static String unconfirmedHash(String secret) {
    return StoredToken.UNCONFIRMED + Secrets.hash(secret);
  }

  public boolean isAdminToken(String secret) {
    return caller(secret).filter(caller -> caller.token().equals(StoredToken.ADMIN_ID)).isPresent();
  }

  public boolean exists(String id) {
    return find(id).isPresent();
  }

  public Optional<StoredToken> find(String id) {
    return byHash.values().stream().filter(token -> token.id().equals(id)).findAny();
  }

  /** Whether the token with this id got its secret after that moment. */
  public boolean isNewer(String id, long since) {
    return byHash.values().stream()
        .anyMatch(token -> token.id().equals(id) && token.createdAt() > since);
  }

  /** Oldest first. */
  public List<StoredToken> all() {
    return byHash.values().stream()
        .sorted(Comparator.comparingLong(StoredToken::createdAt).thenComparing(StoredToken::id))
        .toList();
  }

  /** The data folder's token, which keeps its first user for as long as its secret is the same. */
  public StoredToken admin(String secret, String account, long now) {
    String hash = Secrets.hash(secret);
    return Optional.ofNullable(byHash.get(hash))
        .filter(token -> token.id().equals(StoredToken.ADMIN_ID))
        .orElseGet(() -> new StoredToken(StoredToken.ADMIN_ID, hash, account, Role.ADMIN, now));
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    Map<String, StoredToken> fresh = new ConcurrentHashMap<>();
    loaded.tokens().forEach(token -> fresh.put(token.hash(), token));
    byHash = fresh;
  }

  @Override
  public void dropped(long now) {
    seen.clear();
    seen.putAll(byHash);
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.TokenSaved(StoredToken token)) {
        remove(token.id());
        byHash.put(token.hash(), token);
      } else if (write instanceof Write.TokenRevoked(String id)) {
        remove(id);
      }
    }
  }

  private void remove(String id) {
    byHash.values().removeIf(token -> token.id().equals(id));
  }
}
