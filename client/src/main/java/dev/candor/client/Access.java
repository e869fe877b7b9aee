package dev.candor.client;

import dev.candor.model.access.SignInView;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The ways to come by a token. */
public final class Access {
  private final Transport transport;

  Access(Transport transport) {
    this.transport = transport;
  }

  static Supplier<String> fixed(String token) {
    if (!token.matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one word of ASCII letters, digits and signs");
    }
    return () -> token;
  }

  /**
   * The answer holds the secret, which is never shown again.
   *
   * @param user null for the caller
   * @param role null for a user's, or a viewer's own
   * @param life null for ever if an admin makes it, and else for 30 days
   */
  public Reply<TokenView> createToken(
      @Nullable String user, @Nullable Role role, @Nullable Duration life) {
    ObjectNode request =
        Json.MAPPER
            .createObjectNode()
            .put("user", user)
            .put("role", role == null ? null : role.code());
    if (life != null) {
      request.put("expires_in", Durations.exact(life.toMillis()));
    }
    return transport.send("POST", Transport.TOKENS, request.toString(), TokenView.class);
  }

  /** For a voucher: a token of some minutes for one of its machine's accounts. */
  public Reply<TokenView> vouch(String user, List<String> groups) {
    return transport.send(
        "POST",
        new Route("/v1/tickets"),
        Json.MAPPER.writeValueAsString(Map.of("user", user, "groups", groups)),
        TokenView.class);
  }

  /** Begins a sign-in at the identity provider. Any word will do as this client's token. */
  public Reply<SignInView> beginSignIn() {
    return transport.send("POST", new Route("/v1/sign-ins"), "", SignInView.class);
  }

  /** For a client whose token is the secret of a sign-in. */
  public Reply<SignInView.Outcome> signInOutcome() {
    return transport.send("POST", new Route("/v1/sign-ins/outcome"), "", SignInView.Outcome.class);
  }

  /** Who changed what, the newest first. */
  public Listing<ChangeView> changes() {
    return new Listing<>(transport, new Route("/v1/changes"), ChangeView.class);
  }

  /** Makes a token work again that a restore has brought back. */
  public void confirmToken(String id) {
    transport.json("POST", Route.of("/v1/tokens/{}/confirm", id), null, Map.of());
  }
}
