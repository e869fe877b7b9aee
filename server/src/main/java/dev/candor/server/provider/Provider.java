package dev.candor.server.provider;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationGrantError;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationRequest;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationResponse;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.device.DeviceCode;
import com.nimbusds.oauth2.sdk.device.DeviceCodeGrant;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import dev.candor.model.access.SignInView;
import dev.candor.model.people.Attestation;
import dev.candor.model.text.Words;
import dev.candor.server.access.Secrets;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two ways to sign in: a browser's authorization code, and a command's device code. Nothing is
 * kept between their steps, so any server or router can take the next. Each call may throw {@link
 * SignInFailure}.
 */
public final class Provider {
  private final ProviderSettings settings;
  private final ProviderLine line;
  private final ClientID client;
  private final Scope scope = new Scope("openid");

  /** What has come of a device code. Without a word, the user has not finished. */
  public record Poll(@Nullable Attestation word, boolean slowDown) {}

  public Provider(ProviderSettings settings) {
    this.settings = settings;
    this.line = new ProviderLine(settings);
    this.client = new ClientID(settings.clientId());
    settings.scopes().forEach(scope::add);
  }

  public ProviderSettings settings() {
    return settings;
  }

  /** Where to send a browser. Only that browser has the secret, and shows it on its return. */
  public URI address(URI back, String secret) {
    return line.call(
        provider ->
            new AuthenticationRequest.Builder(ResponseType.CODE, scope, client, back)
                .endpointURI(provider.metadata().getAuthorizationEndpointURI())
                .state(new State(part("state", secret)))
                .nonce(new Nonce(part("nonce", secret)))
                .codeChallenge(new CodeVerifier(part("verifier", secret)), CodeChallengeMethod.S256)
                .build()
                .toURI());
  }

  public Attestation redeem(URI back, String secret, String state, String code) {
    if (secret.isEmpty() || code.isBlank() || !state.equals(part("state", secret))) {
      throw SignInFailure.refused(
          "this sign-in was not begun in this browser, or took too long; begin again");
    }
    AuthorizationGrant grant =
        new AuthorizationCodeGrant(
            new AuthorizationCode(code), back, new CodeVerifier(part("verifier", secret)));
    return line.call(
        provider -> identify(provider, tokens(provider, grant), new Nonce(part("nonce", secret))));
  }

  private static String part(String purpose, String secret) {
    return Secrets.hash(purpose + ":" + secret);
  }

  public SignInView beginOnDevice() {
    return line.call(
        provider -> {
          URI endpoint = provider.metadata().getDeviceAuthorizationEndpointURI();
          if (endpoint == null) {
            throw SignInFailure.refused(
                "the identity provider has no device flow, so only a browser can sign in");
          }
          ClientAuthentication proof = proof(provider);
          DeviceAuthorizationResponse answer =
              DeviceAuthorizationResponse.parse(
                  line.send(
                      (proof == null
                              ? new DeviceAuthorizationRequest.Builder(client)
                              : new DeviceAuthorizationRequest.Builder(proof))
                          .endpointURI(endpoint)
                          .scope(scope)
                          .build()
                          .toHTTPRequest()));
          if (!answer.indicatesSuccess()) {
            throw refusal(answer.toErrorResponse().getErrorObject());
          }
          DeviceAuthorizationSuccessResponse begun = answer.toSuccessResponse();
          return new SignInView(
              Objects.requireNonNullElse(
                      begun.getVerificationURIComplete(), begun.getVerificationURI())
                  .toString(),
              begun.getUserCode().getValue(),
              Base64URL.encode(begun.getDeviceCode().getValue()).toString(),
              Math.max(1, begun.getInterval()),
              begun.getLifetime());
        });
  }

  public Poll poll(String secret) {
    String code = new Base64URL(secret).decodeToString();
    if (code.isBlank()) {
      throw SignInFailure.refused("this is not the secret of a sign-in");
    }
    return line.call(
        provider -> {
          TokenResponse answer = tokens(provider, new DeviceCodeGrant(new DeviceCode(code)));
          ErrorObject error =
              answer.indicatesSuccess() ? null : answer.toErrorResponse().getErrorObject();
          boolean slowDown = DeviceAuthorizationGrantError.SLOW_DOWN.equals(error);
          return slowDown || DeviceAuthorizationGrantError.AUTHORIZATION_PENDING.equals(error)
              ? new Poll(null, slowDown)
              : new Poll(identify(provider, answer, null), false);
        });
  }

  private @Nullable ClientAuthentication proof(ProviderLine.Discovery provider) {
    if (settings.clientSecret() == null) {
      return null;
    }
    Secret secret = new Secret(settings.clientSecret());
    List<ClientAuthenticationMethod> ways = provider.metadata().getTokenEndpointAuthMethods();
    return ways == null || ways.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
        ? new ClientSecretBasic(client, secret)
        : new ClientSecretPost(client, secret);
  }

  private TokenResponse tokens(ProviderLine.Discovery provider, AuthorizationGrant grant)
      throws IOException, ParseException {
    URI endpoint = provider.metadata().getTokenEndpointURI();
    ClientAuthentication proof = proof(provider);
    TokenRequest.Builder request =
        proof == null
            ? new TokenRequest.Builder(endpoint, client, grant)
            : new TokenRequest.Builder(endpoint, proof, grant);
    return OIDCTokenResponseParser.parse(line.send(request.build().toHTTPRequest()));
  }

  private Attestation identify(
      ProviderLine.Discovery provider, TokenResponse answer, @Nullable Nonce nonce)
      throws IOException, ParseException, JOSEException {
    if (!answer.indicatesSuccess()) {
      throw refusal(answer.toErrorResponse().getErrorObject());
    }
    OIDCTokens tokens = ((OIDCTokenResponse) answer).getOIDCTokens();
    if (tokens.getIDToken() == null) {
      throw SignInFailure.refused("the identity provider gave no ID token");
    }
    IDTokenClaimsSet identity;
    try {
      identity = provider.validator().validate(tokens.getIDToken(), nonce);
    } catch (BadJOSEException forged) {
      throw SignInFailure.refused(
          "the identity provider's ID token is not valid: "
              + Words.quote(String.valueOf(forged.getMessage())));
    }
    Map<String, Object> claims = new HashMap<>(identity.toJSONObject());
    URI details = provider.metadata().getUserInfoEndpointURI();
    // Many providers keep all but the subject for those who ask.
    if (details != null
        && !claims.keySet().containsAll(List.of(settings.userClaim(), settings.groupsClaim()))) {
      UserInfoResponse more =
          UserInfoResponse.parse(
              line.send(new UserInfoRequest(details, tokens.getAccessToken()).toHTTPRequest()));
      UserInfo user = more.indicatesSuccess() ? more.toSuccessResponse().getUserInfo() : null;
      if (user == null || !user.getSubject().equals(identity.getSubject())) {
        throw SignInFailure.refused("the identity provider did not give this user's details");
      }
      user.toJSONObject().forEach(claims::putIfAbsent);
    }
    return new Claims(settings, claims).attestation();
  }

  private static SignInFailure refusal(ErrorObject error) {
    return SignInFailure.refused(
        "the identity provider refused the sign-in (%s)"
            .formatted(
                Words.printable(
                    Stream.of(error.getCode(), error.getDescription())
                        .filter(Objects::nonNull)
                        .reduce((code, words) -> code + ": " + words)
                        .orElse("status " + error.getHTTPStatusCode()))));
  }
}
