package dev.candor.server.routes;

import dev.candor.model.history.ChangeView;
import dev.candor.server.http.TokenRoutes;
import dev.candor.server.loop.Commands;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.util.List;

/** A cluster's tokens, which change through its loop. */
record ClusterTokens(Services services) implements TokenRoutes.Book {
  @Override
  public void save(StoredToken token, ChangeView... notes) {
    services.loop().ask(Commands.write(new Write.TokenSaved(token), notes));
  }

  @Override
  public List<StoredToken> all() {
    return services.tokens().all();
  }

  @Override
  public boolean revoke(String id, ChangeView... notes) {
    if (!services.tokens().exists(id)) {
      return false;
    }
    services.loop().ask(Commands.write(new Write.TokenRevoked(id), notes));
    return true;
  }
}
