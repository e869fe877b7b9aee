package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.access.SignInView;
import dev.candor.model.people.Attestation;
import dev.candor.server.provider.Provider;
import dev.candor.server.provider.ProviderSettings;
import dev.candor.server.provider.SignInFailure;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a token to whoever has signed in at the identity provider. After that the provider is not
 * needed, so its outage stops nobody who is in.
 */
public record SignIns(Issuer issuer, @Nullable Provider provider) {
  private static final String BEGIN = "/v1/sign-ins";
  private static final String OUTCOME = "/v1/sign-ins/outcome";

  /** Whether a request for that path needs no token. */
  public static boolean isOpen(String path) {
    return path.equals(BEGIN) || path.equals(OUTCOME) || path.equals(ServiceRoutes.HEALTH);
  }

  List<Route> routes() {
    return List.of(
        Route.post(
            BEGIN, Route.Access.EVERYONE, call -> call.reply(201, ask(Provider::beginOnDevice))),
        Route.post(OUTCOME, Route.Access.EVERYONE, this::outcome));
  }

  private void outcome(Call call) {
    String secret = HttpApi.bearer(call.context());
    Provider.Poll poll = ask(provider -> provider.poll(secret));
    call.reply(
        new SignInView.Outcome(
            poll.word() == null ? null : issue(poll.word()).view(), poll.slowDown()));
  }

  /** Where a browser with this secret signs in, to come back to that address. */
  public URI address(URI back, String secret) {
    return ask(provider -> provider.address(back, secret));
  }

  /** Gives a token's secret for what the browser has brought back. */
  public String redeem(URI back, String secret, String state, String code) {
    return issue(ask(provider -> provider.redeem(back, secret, state, code))).secret();
  }

  private Issuer.Issued issue(Attestation word) {
    ProviderSettings settings = requireNonNull(provider).settings();
    return issuer.signedIn(settings.issuer().toString(), word, settings.life());
  }

  private <T> T ask(Function<Provider, T> question) {
    if (provider == null) {
      throw new ApiFailure(404, "this server has no identity provider; ask an admin for a token");
    }
    try {
      return question.apply(provider);
    } catch (SignInFailure failure) {
      throw new ApiFailure(failure.isAway() ? 502 : 401, String.valueOf(failure.getMessage()));
    }
  }
}
