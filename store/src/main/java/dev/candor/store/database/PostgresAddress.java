package dev.candor.store.database;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** Where a PostgreSQL database is, and how to log in. Nothing that it prints holds the password. */
public final class PostgresAddress {
  private static final String PASSWORD = "PGPASSWORD";
  private static final String PASSWORD_FILE = "CANDOR_DATABASE_PASSWORD_FILE";
  private static final int LONGEST_PASSWORD = 1_000;
  private static final int DEFAULT_PORT = 5432;
  private static final List<String> OPTIONS =
      List.of("sslmode", "sslrootcert", "sslcert", "sslkey");
  private static final Pattern SECRET = Pattern.compile("(?is)[^/]*//[^@:]*:.*@.*|.*password=.*");
  private static final Pattern URL =
      Pattern.compile(
          "postgres(?:ql)?://(?<user>[^@/?]+)@(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])"
              + "(?::(?<port>\\d{1,5}))?/(?<database>[^/?]+)(?:\\?(?<options>.*))?");

  private final String url;
  private final Map<String, String> properties;

  private PostgresAddress(String url, Map<String, String> properties) {
    this.url = url;
    this.properties = properties;
  }

  /**
   * With no password in the environment, the driver looks in PostgreSQL's own password file.
   *
   * @throws InvalidInput that never quotes the URL, in which a password may be anywhere
   */
  public static PostgresAddress parse(String url, Map<String, String> environment) {
    if (SECRET.matcher(url).matches()) {
      throw new InvalidInput(
          0,
          "the database's URL holds a password, which every user of this machine can see; put it in "
              + "%s, or in a file named by %s".formatted(PASSWORD, PASSWORD_FILE));
    }
    Matcher parts = URL.matcher(url);
    if (!parts.matches() || !Words.printable(url).equals(url)) {
      throw malformed();
    }
    int port = parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
    if (port < 1 || port > 0xFFFF) {
      throw malformed();
    }
    Map<String, String> properties = options(parts.group("options"));
    secureAsPsql(properties, environment);
    properties.put(PGProperty.USER.getName(), decode(parts.group("user")));
    properties.put(PGProperty.PG_HOST.getName(), parts.group("host"));
    properties.put(PGProperty.PG_PORT.getName(), Integer.toString(port));
    properties.put(PGProperty.PG_DBNAME.getName(), decode(parts.group("database")));
    password(environment).ifPresent(text -> properties.put(PGProperty.PASSWORD.getName(), text));
    return new PostgresAddress(url, properties);
  }

  private static Map<String, String> options(@Nullable String query) {
    Map<String, String> options = new HashMap<>();
    for (String option : query == null ? new String[0] : query.split("&", -1)) {
      String[] pair = option.split("=", 2);
      if (pair.length < 2 || !OPTIONS.contains(pair[0])) {
        throw new InvalidInput(0, "the database's URL may set only " + Words.list(OPTIONS));
      }
      options.put(pair[0], decode(pair[1]));
    }
    List<String> modes =
        List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
    if (!modes.contains(options.getOrDefault("sslmode", "prefer"))) {
      throw new InvalidInput(0, "the database's sslmode must be one of " + Words.list(modes));
    }
    return options;
  }

  private static void secureAsPsql(Map<String, String> options, Map<String, String> environment) {
    Path own =
        Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".postgresql");
    Map.of("sslrootcert", "root.crt", "sslcert", "postgresql.crt", "sslkey", "postgresql.key")
        .forEach(
            (option, file) -> {
              if (Files.exists(own.resolve(file))) {
                options.putIfAbsent(option, own.resolve(file).toString());
              }
            });
    // The driver would take any certificate, though it was told whom to trust.
    if (options.containsKey("sslrootcert")) {
      options.replace("sslmode", "require", "verify-ca");
    }
    if (options.containsKey("sslkey") && isPem(options.get("sslkey"))) {
      options.put(PGProperty.SSL_FACTORY.getName(), PemSockets.class.getName());
    }
  }

  /** The driver itself reads DER and PKCS #12. */
  private static boolean isPem(String file) {
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1).contains("-----BEGIN ");
    } catch (IOException | InvalidPathException _) {
      throw new InvalidInput(0, "the file named by the database's sslkey cannot be read");
    }
  }

  private static String decode(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw malformed();
    }
  }

  private static InvalidInput malformed() {
    return new InvalidInput(0, "the database's URL must look like postgresql://user@host:port/db");
  }

  private static Optional<String> password(Map<String, String> environment) {
    String file = environment.get(PASSWORD_FILE);
    if (file == null) {
      return Optional.ofNullable(environment.get(PASSWORD));
    }
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      return new String(in.readNBytes(LONGEST_PASSWORD), StandardCharsets.UTF_8)
          .lines()
          .findFirst();
    } catch (IOException _) {
      throw new InvalidInput(0, "the file named by " + PASSWORD_FILE + " cannot be read");
    }
  }

  /** A source with nothing set but the place and the login. */
  public PGSimpleDataSource source() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    properties.forEach(
        (name, value) -> source.setProperty(requireNonNull(PGProperty.forName(name)), value));
    return source;
  }

  @Override
  public String toString() {
    return url;
  }
}
