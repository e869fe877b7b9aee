package dev.candor.server.routes;

import dev.candor.model.history.ChangeView;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.TokenRoutes;
import dev.candor.server.loop.AccessCommands;
import dev.candor.store.StoredToken;
import java.util.List;
import java.util.stream.Stream;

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
    List<StoredToken> family =
        all().stream().filter(token -> token.id().equals(id) || id.equals(token.parent())).toList();
    if (!family.isEmpty()) {
      services
          .loop()
          .ask(AccessCommands.revoke(family.stream().map(StoredToken::id).toList(), notes));
      Stream.of(notes).forEach(note -> withdrawGroups(family, note.by()));
    }
    return !family.isEmpty();
  }

  /** Not at a logout, by which users could shed a group's limits. */
  private void withdrawGroups(List<StoredToken> revoked, String by) {
    for (StoredToken token : revoked) {
      Attestation word = token.groups();
      if (word != null && token.means() != Means.OWN_TOKEN && !token.user().equals(by)) {
        services.loop().ask(AccessCommands.attest(word.withdrawnAt(services.clock().millis())));
      }
    }
  }

  @Override
  public void forget(List<String> ids) {
    services.loop().ask(AccessCommands.revoke(ids));
  }
}
