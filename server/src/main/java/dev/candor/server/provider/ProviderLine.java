package dev.candor.server.provider;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequestConfigurator;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Requests to the identity provider, and the one warning when it is away. */
final class ProviderLine {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderLine.class);
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int LARGEST_KEY_SET = 1 << 20;

  /** Strangers can cause these requests, so they must not become a flood. */
  private static final int AT_ONCE = 16;

  private final ProviderSettings settings;
  private final @Nullable SSLSocketFactory tls;
  private final Semaphore places = new Semaphore(AT_ONCE);
  private final AtomicBoolean away = new AtomicBoolean();
  private volatile @Nullable Discovery discovery;

  /** What the provider publishes of itself. */
  record Discovery(OIDCProviderMetadata metadata, IDTokenValidator validator) {}

  /** Work that talks to the provider. */
  interface Exchange<T> {
    T with(Discovery provider) throws IOException, ParseException, JOSEException;
  }

  ProviderLine(ProviderSettings settings) {
    this.settings = settings;
    this.tls = settings.trust() == null ? null : settings.trust().getSocketFactory();
  }

  <T> T call(Exchange<T> exchange) {
    if (!places.tryAcquire()) {
      throw SignInFailure.away("too many sign-ins are under way; try again");
    }
    try {
      T result = exchange.with(discover());
      if (away.getAndSet(false)) {
        LOG.info("the identity provider at {} answers again", settings.issuer());
      }
      return result;
    } catch (IOException | GeneralException | JOSEException fault) {
      String cause = Words.printable(Words.clip(String.valueOf(fault.getMessage()), 200, "..."));
      if (!away.getAndSet(true)) {
        LOG.warn(
            "the identity provider at {} cannot be used ({}); nobody can sign in meanwhile, and those who have stay so",
            settings.issuer(),
            cause);
      }
      throw SignInFailure.away(
          "the identity provider at %s cannot be used (%s); try again later"
              .formatted(settings.issuer(), cause));
    } finally {
      places.release();
    }
  }

  HTTPResponse send(HTTPRequest request) throws IOException {
    if (!ProviderSettings.isSafe(request.getURI())) {
      throw new IOException("it names the address " + request.getURI() + ", which is not https");
    }
    configure(request);
    HTTPResponse answer = request.send();
    if (answer.getStatusCode() >= HTTPResponse.SC_SERVER_ERROR) {
      throw new IOException("it answered " + answer.getStatusCode());
    }
    return answer;
  }

  private void configure(HTTPRequest request) {
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setFollowRedirects(false);
    request.setSSLSocketFactory(tls);
  }

  /** At first use, so that a provider that is away stops no start. */
  private Discovery discover() throws IOException, GeneralException {
    Discovery known = discovery;
    if (known != null) {
      return known;
    }
    Issuer issuer = new Issuer(settings.issuer());
    OIDCProviderMetadata metadata =
        OIDCProviderMetadata.resolve(issuer, (HTTPRequestConfigurator) this::configure);
    if (metadata.getJWKSetURI() == null || !ProviderSettings.isSafe(metadata.getJWKSetURI())) {
      throw new IOException("it publishes no keys over https");
    }
    JWKSource<SecurityContext> keys =
        JWKSourceBuilder.<SecurityContext>create(
                metadata.getJWKSetURI().toURL(),
                new DefaultResourceRetriever(
                    TIMEOUT_MILLIS, TIMEOUT_MILLIS, LARGEST_KEY_SET, true, tls))
            .refreshAheadCache(false)
            .build();
    known =
        new Discovery(
            metadata,
            new IDTokenValidator(
                issuer,
                new ClientID(settings.clientId()),
                new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys),
                null));
    discovery = known;
    return known;
  }
}
