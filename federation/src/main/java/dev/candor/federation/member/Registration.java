package dev.candor.federation.member;

import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.Heartbeat;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.Role;
import dev.candor.scheduler.Inspector;
import dev.candor.server.StartFailure;
import dev.candor.server.access.Secrets;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.routes.Services;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's entry in the federation's store, and the credential that it has put there. */
final class Registration {
  private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

  private final FederationStore store;
  private final Services services;
  private final String name;
  private final URI address;
  private @Nullable ClusterState told;

  Registration(FederationStore store, Services services, String name, URI address) {
    this.store = store;
    this.services = services;
    this.name = name;
    this.address = address;
  }

  /**
   * Sends a heartbeat, and registers if the store has no entry or credential that is good.
   *
   * @throws StartFailure if it may not have this name
   */
  void renew() {
    DecisionLoop loop = services.loop();
    Heartbeat beat =
        new Heartbeat(
            name, loop.ask(Commands.identity()), address, loop.ask(Commands.read(Inspector::load)));
    MemberCluster self =
        store
            .heartbeat(beat)
            .filter(known -> known.standing() == ClusterState.LEFT || accepts(known.credential()))
            .orElseGet(() -> register(beat));
    if (self.standing() == ClusterState.LEFT
        && services.tokens().exists(StoredToken.FEDERATION_ID)) {
      loop.ask(Commands.write(new Write.TokenRevoked(StoredToken.FEDERATION_ID)));
    }
    if (self.standing() != told) {
      told = self.standing();
      if (told == ClusterState.LEFT) {
        LOG.info(
            "cluster {} has left the federation; 'candor clusters resume {}' brings it back",
            name,
            name);
      } else {
        LOG.info(
            "cluster {} is {} in the federation, whose routers reach it at {}",
            name,
            told.code(),
            address);
      }
    }
  }

  private boolean accepts(@Nullable String credential) {
    return credential != null
        && services
            .tokens()
            .caller(credential)
            .filter(holder -> holder.token().equals(StoredToken.FEDERATION_ID))
            .isPresent();
  }

  /**
   * The store comes first, so that a refusal leaves no token here. A crash between the two is
   * mended by the next heartbeat.
   */
  private MemberCluster register(Heartbeat beat) {
    String credential = Secrets.newToken();
    MemberCluster found = store.register(beat, credential);
    if (!found.identity().equals(beat.identity())) {
      throw new StartFailure(
          "the name %s belongs to another cluster of the federation, last heard from at %s; choose another with --cluster"
              .formatted(name, found.address()));
    }
    if (!found.name().equals(name)) {
      throw new StartFailure(
          "this cluster has joined the federation as %s, which is a part of its jobs' ids; start it with --cluster %s"
              .formatted(found.name(), found.name()));
    }
    services
        .loop()
        .ask(
            Commands.write(
                new Write.TokenSaved(
                    new StoredToken(
                        StoredToken.FEDERATION_ID,
                        Secrets.hash(credential),
                        name,
                        Role.ADMIN,
                        services.clock().millis()))));
    return found;
  }
}
