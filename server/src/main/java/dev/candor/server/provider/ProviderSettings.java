package dev.candor.server.provider;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import dev.candor.model.text.Words;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The identity provider that a server or router trusts.
 *
 * @param clientSecret null for a public client
 * @param userDomain what every name must end with after an "@", and then loses; or null
 * @param users who may sign in; null for all whom the provider lets
 * @param life how long a sign-in lasts
 * @param trust null for Java's authorities
 */
public record ProviderSettings(
    URI issuer,
    String clientId,
    @Nullable String clientSecret,
    List<String> scopes,
    String userClaim,
    @Nullable String userDomain,
    String groupsClaim,
    @Nullable List<String> users,
    Duration life,
    @Nullable SSLContext trust) {
  /**
   * Reads the file. The function gives trust in the certificates of another.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static ProviderSettings parse(String text, Function<String, SSLContext> authorities) {
    Fields file =
        new Fields(
            Document.parse(text),
            List.of(
                "issuer",
                "client_id",
                "client_secret",
                "scopes",
                "user_claim",
                "user_domain",
                "groups_claim",
                "users",
                "lasts",
                "ca_file"));
    return new ProviderSettings(
        file.require("issuer").as(ProviderSettings::issuer),
        word(file.require("client_id")),
        file.get("client_secret").map(ProviderSettings::word).orElse(null),
        file.get("scopes")
            .map(list -> list.items().stream().map(ProviderSettings::word).toList())
            .orElse(List.of("profile", "email")),
        word(file.require("user_claim")),
        file.get("user_domain").map(domain -> word(domain).replaceFirst("^@", "")).orElse(null),
        file.get("groups_claim").map(ProviderSettings::word).orElse("groups"),
        file.restriction("users")
            .map(list -> list.items().stream().map(name -> name.as(Person::userOrGroup)).toList())
            .orElse(null),
        file.get("lasts").map(Value::positiveDuration).orElse(Duration.ofDays(7)),
        file.get("ca_file").map(Value::text).map(authorities).orElse(null));
  }

  private static String word(Value value) {
    if (!value.text().strip().matches("\\S+")) {
      throw value.invalid("must be one word");
    }
    return value.text().strip();
  }

  private static URI issuer(String text) {
    URI address = URI.create(text.strip());
    if (!isSafe(address)) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not an https address; write it like https://login.example.org/realms/lab");
    }
    return address;
  }

  /** Whoever could change the provider's answers could pass for anyone. */
  static boolean isSafe(URI address) {
    return address.getHost() != null
        && address.getPort() <= 65_535
        && ("https".equals(address.getScheme())
            || ("http".equals(address.getScheme())
                && address.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]")));
  }

  /** Without the secret. */
  @Override
  public String toString() {
    return issuer.toString();
  }
}
