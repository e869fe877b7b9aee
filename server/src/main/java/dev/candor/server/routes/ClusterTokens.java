package dev.candor.server.routes;

import dev.candor.model.history.ChangeView;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.TokenRoutes;
import dev.candor.server.loop.AccessCommands;
import dev.candor.store.StoredToken;
import java.util.List;

/**
 * A cluster's tokens, which change through its loop. They do so one at a time, so that none is made
 * from a parent that is just being revoked.
 */
final class ClusterTokens implements TokenRoutes.Book {
  private final Services services;

  ClusterTokens(Services services) {
    this.services = services;
  }

  @Override
  public synchronized void save(StoredToken token, ChangeView... notes) {
    if (token.parent() != null && !services.tokens().exists(token.parent())) {
      throw new ApiFailure(401, "the token has just been revoked");
    }
    services.loop().ask(AccessCommands.save(token, notes));
  }

  @Override
  public List<StoredToken> all() {
    return services.tokens().all();
  }

  @Override
  public synchronized boolean revoke(String id, ChangeView... notes) {
    List<String> family =
        all().stream()
            .filter(token -> token.id().equals(id) || id.equals(token.parent()))
            .map(StoredToken::id)
            .toList();
    if (!family.isEmpty()) {
      services.loop().ask(AccessCommands.revoke(family, notes));
    }
    return !family.isEmpty();
  }

  @Override
  public void forget(List<String> ids) {
    services.loop().ask(AccessCommands.revoke(ids));
  }
}
