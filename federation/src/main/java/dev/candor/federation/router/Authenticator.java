package dev.candor.federation.router;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.StoreWatch;
import dev.candor.model.api.Role;
import dev.candor.model.history.ChangeView;
import dev.candor.model.people.Means;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.HttpApi;
import dev.candor.server.http.Issuer;
import dev.candor.server.http.ServiceRoutes;
import dev.candor.server.http.SignIns;
import dev.candor.server.http.TokenRoutes;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredToken;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Finds the caller of each request by the federation's tokens. */
final class Authenticator implements TokenRoutes.Book {
  private final FederationStore store;
  private final StoreWatch watch =
      new StoreWatch("requests are refused until that passes, and the clusters go on");

  /**
   * By hash. Metrics are most wanted when the store is away, so for them a token that was good
   * stays good meanwhile.
   */
  private final Map<String, StoredToken> seen = new ConcurrentHashMap<>();

  Authenticator(FederationStore store) {
    this.store = store;
  }

  /** For a connection that outlasts its request. A store that is away revokes nothing. */
  BooleanSupplier stillAdmits(Caller caller) {
    StoredToken held = requireNonNull(caller.held());
    return () -> {
      try {
        return held.means() == Means.MACHINE
            ? store.hasToken(held.anchor())
            : !held.hasExpired(System.currentTimeMillis()) && store.token(held.hash()).isPresent();
      } catch (StoreFailure away) {
        return true;
      }
    };
  }

  Optional<Caller> admit(Context context) {
    if (SignIns.isOpen(context.path())) {
      return Optional.empty();
    }
    String hash = Secrets.hash(HttpApi.bearer(context));
    StoredToken token;
    try {
      token = store.token(hash).orElse(null);
      watch.worked();
    } catch (StoreFailure failure) {
      watch.failed(failure);
      token = seen.get(hash);
      if (token == null || !context.path().equals(ServiceRoutes.METRICS)) {
        throw failure;
      }
    }
    if (token == null) {
      seen.remove(hash);
      throw new ApiFailure(
          401,
          "the federation does not know the token, and a cluster's own tokens do not work here; ask an admin for one");
    }
    long now = System.currentTimeMillis();
    if (seen.put(hash, token) == null) {
      seen.values().removeIf(old -> old.hasExpired(now));
    }
    return Optional.of(Issuer.unexpired(Caller.holding(token), now));
  }

  @Override
  public void save(StoredToken token, ChangeView... notes) {
    if (token.role() == Role.AGENT) {
      throw new ApiFailure(
          400, "an agent connects to its own cluster's server, so make its token there");
    }
    store.saveToken(token, false);
    new AuditLog(store).note(notes);
  }

  @Override
  public List<StoredToken> all() {
    return store.tokens();
  }

  @Override
  public boolean revoke(String id, ChangeView... notes) {
    // PostgreSQL refuses a NUL even in a search.
    boolean revoked = Words.printable(id).equals(id) && store.revokeToken(id);
    if (revoked) {
      new AuditLog(store).note(notes);
    }
    return revoked;
  }

  @Override
  public void forget(List<String> ids) {
    ids.forEach(store::revokeToken);
  }
}
