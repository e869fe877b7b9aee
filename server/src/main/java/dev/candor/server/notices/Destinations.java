package dev.candor.server.notices;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where notices may go. Only the file of whoever starts the server says so, and never a job.
 *
 * @param trust null for Java's authorities
 */
public record Destinations(
    @Nullable Mail mail, List<Webhook> webhooks, @Nullable SSLContext trust) {
  public static final Destinations NONE = new Destinations(null, List.of(), null);

  /** The name of the one destination that is no webhook. */
  public static final String MAIL = "mail";

  private static final String USER = "{user}";
  private static final int MOST_WEBHOOKS = 32;
  private static final Pattern ADDRESS =
      Pattern.compile("[\\w.+'-]+@[\\w.-]+", Pattern.UNICODE_CHARACTER_CLASS);

  /** How the way to a mail server is protected. */
  public enum Tls implements Coded {
    STARTTLS,
    IMPLICIT,
    NONE
  }

  /**
   * A mail server, and whom it writes to.
   *
   * @param to an address, in which "{user}" is filled in; or null
   * @param addresses by user, those that replace it
   */
  public record Mail(
      String host,
      int port,
      Tls tls,
      @Nullable String login,
      @Nullable String password,
      String from,
      @Nullable String to,
      Map<String, String> addresses) {
    Optional<String> addressOf(String user) {
      return Optional.ofNullable(addresses.get(user))
          .or(() -> Optional.ofNullable(to).map(pattern -> pattern.replace(USER, user)))
          .filter(ADDRESS.asMatchPredicate());
    }

    /** Without the password. */
    @Override
    public String toString() {
      return "the mail server " + host + ":" + port;
    }
  }

  /**
   * An address that is sent JSON.
   *
   * @param users whose jobs it is told of; null for everyone's
   */
  public record Webhook(
      String name, URI url, @Nullable String secret, @Nullable List<String> users) {
    /** The address is often a secret too. */
    @Override
    public String toString() {
      return "the webhook " + name;
    }
  }

  /** By the destination's name, what it is to this user: an address, or that name again. */
  SequencedMap<String, String> of(Person person) {
    SequencedMap<String, String> found = new LinkedHashMap<>();
    Optional.ofNullable(mail)
        .flatMap(server -> server.addressOf(person.user()))
        .ifPresent(address -> found.put(MAIL, address));
    webhooks.stream()
        .filter(hook -> hook.users() == null || person.isAmong(hook.users()))
        .forEach(hook -> found.put(hook.name(), hook.name()));
    return found;
  }

  /**
   * Reads the file. The function gives trust in the certificates of another.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Destinations parse(String text, Function<String, SSLContext> authorities) {
    Value whole = Document.parse(text);
    Fields file = new Fields(whole, List.of("mail", "webhooks", "ca_file"));
    List<Value> hooks = file.members("webhooks");
    if (hooks.size() > MOST_WEBHOOKS) {
      throw file.place("webhooks").invalid("more than the limit of " + MOST_WEBHOOKS);
    }
    if (hooks.isEmpty() && file.get("mail").isEmpty()) {
      throw whole.invalid("it names no destination; give \"mail\" or \"webhooks\"");
    }
    return new Destinations(
        file.get("mail").map(Destinations::mail).orElse(null),
        hooks.stream().map(Destinations::webhook).toList(),
        file.get("ca_file").map(Value::text).map(authorities).orElse(null));
  }

  private static Mail mail(Value value) {
    Fields mail =
        new Fields(
            value, List.of("host", "port", "tls", "login", "password", "from", "to", "addresses"));
    String host = mail.get("host").map(name -> name.text().strip()).orElse("localhost");
    boolean local = host.matches("localhost|127(\\.\\d+){3}|::1");
    Tls tls =
        mail.get("tls").map(word -> word.choice(Tls.class)).orElse(local ? Tls.NONE : Tls.STARTTLS);
    if (mail.get("login").isPresent() != mail.get("password").isPresent()) {
      throw value.invalid("login and password go together");
    }
    if (mail.get("password").isPresent() && tls == Tls.NONE && !local) {
      throw mail.place("tls").invalid("the password would cross the network in the clear");
    }
    Map<String, String> addresses = new HashMap<>();
    mail.members("addresses")
        .forEach(entry -> addresses.put(entry.keyAs(Names::dotted), address(entry)));
    if (addresses.isEmpty() && mail.get("to").isEmpty()) {
      throw value.invalid(
          "it writes to nobody; give \"to\", as in \"{user}@example.org\", or \"addresses\"");
    }
    return new Mail(
        host,
        mail.get("port")
            .map(port -> port.integer(1, 65_535))
            .orElse(tls == Tls.IMPLICIT ? 465 : mail.get("login").isPresent() ? 587 : 25),
        tls,
        mail.get("login").map(Value::text).orElse(null),
        mail.get("password").map(Value::text).orElse(null),
        address(mail.require("from")),
        mail.get("to")
            .map(
                to ->
                    to.text().strip().equals(USER)
                        ? USER
                        : address(to, to.text().replace(USER, "user")))
            .orElse(null),
        addresses);
  }

  private static String address(Value value) {
    return address(value, value.text());
  }

  private static String address(Value value, String filledIn) {
    if (!ADDRESS.matcher(filledIn.strip()).matches()) {
      throw value.invalid(Words.quote(value.text()) + " is not an address such as ann@example.org");
    }
    return value.text().strip();
  }

  private static Webhook webhook(Value value) {
    Fields hook = new Fields(value, List.of("url", "secret", "users"));
    String name = value.keyAs(Names::word);
    if (name.equals(MAIL)) {
      throw value.invalid("that name is the mail server's; choose another");
    }
    return new Webhook(
        name,
        url(hook.require("url")),
        hook.get("secret").map(Value::text).filter(secret -> !secret.isEmpty()).orElse(null),
        hook.restriction("users")
            .map(list -> list.items().stream().map(user -> user.as(Person::userOrGroup)).toList())
            .orElse(null));
  }

  /** The message leaves the text out, which may hold a secret. */
  private static URI url(Value value) {
    try {
      URI url = new URI(value.text().strip());
      if (url.getHost() != null
          && url.getPort() <= 65_535
          && url.getUserInfo() == null
          && String.valueOf(url.getScheme()).matches("https?")) {
        return url;
      }
    } catch (URISyntaxException _) {
      // One sentence serves for every way of being wrong.
    }
    throw value.invalid("is not an address such as https://chat.example.org/hooks/abc");
  }
}
