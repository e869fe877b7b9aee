package dev.candor.server.loop;

import dev.candor.model.api.StandingView;
import dev.candor.model.config.Config;
import dev.candor.model.history.ChangeView;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.KnownNames;
import dev.candor.model.people.Person;
import dev.candor.scheduler.Inspector;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What can be asked of the loop about tokens and people. */
public final class AccessCommands {
  private AccessCommands() {}

  public static Command<StoredToken> save(StoredToken token, ChangeView... notes) {
    return (cluster, now) -> {
      cluster.write(new Write.TokenSaved(token));
      Stream.of(notes).map(Write.Changed::new).forEach(cluster::write);
      Optional.ofNullable(token.groups()).ifPresent(word -> cluster.scheduler().attest(word, now));
      return _ -> token;
    };
  }

  public static Command<List<String>> revoke(List<String> ids, ChangeView... notes) {
    return (cluster, _) -> {
      ids.stream().map(Write.TokenRevoked::new).forEach(cluster::write);
      Stream.of(notes).map(Write.Changed::new).forEach(cluster::write);
      return _ -> ids;
    };
  }

  public static Command<Attestation> attest(Attestation word) {
    return (cluster, now) -> {
      cluster.scheduler().attest(word, now);
      return _ -> word;
    };
  }

  /**
   * What the cluster knows of a user: their groups, the queues that name them as an admin, and
   * where their notices go.
   */
  public record Profile(List<String> groups, List<String> administers, List<String> noticesTo) {}

  public static Command<Profile> profile(String user) {
    return (cluster, _) ->
        inspector -> {
          Person person = inspector.person(user);
          return new Profile(
              List.copyOf(person.groups()),
              inspector.administeredBy(user),
              cluster.notifier().destinations(person));
        };
  }

  /** The holders of these tokens, and all of whom the scheduler has heard. */
  public static KnownNames knownNames(
      Inspector inspector, Config config, List<StoredToken> tokens) {
    return KnownNames.of(config.groups())
        .and(
            Stream.concat(
                    tokens.stream().map(StoredToken::user),
                    inspector.standings(null).stream().map(StandingView::user))
                .toList(),
            inspector.attestations());
  }
}
