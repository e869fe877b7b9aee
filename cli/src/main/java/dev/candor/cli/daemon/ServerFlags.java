package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.Trust;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import dev.candor.store.PostgresAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags of a server, but for its data folder. */
final class ServerFlags {
  private record Address(String host, int port) {}

  private static final class AddressReader implements ITypeConverter<Address> {
    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]]+)]|([^:/\\s]+)):(\\d{1,5})");

    @Override
    public Address convert(String text) {
      Matcher parts = FORM.matcher(text);
      if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
        throw new TypeConversionException(
            Words.quote(text)
                + " is not HOST:PORT; write it like 127.0.0.1:7420, 0.0.0.0:7420 or [::1]:7420");
      }
      return new Address(
          Objects.requireNonNullElse(parts.group(1), parts.group(2)),
          Integer.parseInt(parts.group(3)));
    }
  }

  private static final class UrlReader implements ITypeConverter<URI> {
    @Override
    public URI convert(String text) {
      try {
        return ConnectionFlags.address(text);
      } catch (Failure fault) {
        throw new TypeConversionException(fault.getMessage());
      }
    }
  }

  private final Context context;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      converter = AddressReader.class,
      description = "Default: 127.0.0.1:7420. Port 0 takes any that is free.")
  private Address listen = new Address("127.0.0.1", 7420);

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Apply this configuration at start. Default: keep the stored one.")
  private @Nullable Path config;

  @Option(
      names = "--database",
      paramLabel = "URL",
      description =
          "postgresql://USER@HOST:PORT/NAME, with the password in PGPASSWORD or in the file that CANDOR_DATABASE_PASSWORD_FILE names. Default: SQLite in the data folder.")
  private @Nullable String database;

  @Option(
      names = "--advertise",
      paramLabel = "URL",
      converter = UrlReader.class,
      description =
          "Where the other servers on the database reach this one. Default: that of --listen, with this host's name for a wildcard.")
  private @Nullable URI advertise;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve https with this certificate chain, in PEM.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's private key, in PEM.")
  private @Nullable Path key;

  @Option(names = "--insecure", description = "Allow listening beyond loopback without TLS.")
  private boolean insecure;

  ServerFlags(Context context) {
    this.context = context;
  }

  /** Trust in all who show this server's certificate, or one from the same chain. */
  Optional<SSLContext> ownCertificate() {
    return Optional.ofNullable(certificate).map(file -> Trust.in(context, file));
  }

  Server start(Path data, Optional<SSLContext> trust) {
    if ((certificate == null) != (key == null)) {
      throw usage("--tls-cert and --tls-key go together");
    }
    return Server.start(
        new ServerOptions(
            data,
            listen.host(),
            listen.port(),
            config,
            certificate,
            key,
            insecure,
            context.variable("CANDOR_ADMIN_TOKEN").map(String::strip).orElse(null),
            sharedStore(trust)));
  }

  private @Nullable SharedStore sharedStore(Optional<SSLContext> trust) {
    if (database == null) {
      if (advertise != null) {
        throw usage("--advertise is for servers that share a --database");
      }
      return null;
    }
    try {
      return new SharedStore(
          PostgresAddress.parse(database, context.env()),
          advertise,
          trust.or(this::ownCertificate).orElse(null));
    } catch (InvalidInput fault) {
      throw usage("--database: " + fault.getMessage());
    }
  }

  private ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(command).commandLine(), sentence);
  }
}
