package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.connect.Trust;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import dev.candor.server.notices.Destinations;
import dev.candor.server.provider.ProviderSettings;
import dev.candor.store.database.PostgresAddress;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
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

/** The flags that a server and a router share. */
final class ListenFlags {
  static final String ABOUT_DATABASE =
      "postgresql://USER@HOST:PORT/NAME, with the password in PGPASSWORD or in the file that CANDOR_DATABASE_PASSWORD_FILE names";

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

  private final Context context = Context.ofCommand();

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      converter = AddressReader.class,
      description =
          "The address to listen on. Default: 127.0.0.1:7420. Port 0 takes any that is free.")
  private Address listen = new Address("127.0.0.1", 7420);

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

  @Option(
      names = "--oidc",
      paramLabel = "FILE",
      description = "Let people sign in at the identity provider that this file describes.")
  private @Nullable String provider;

  /** Reads a file of settings, in which that of an authority is named from the file's folder. */
  <T> T read(String name, BiFunction<String, Function<String, SSLContext>, T> parser) {
    return InputFile.read(context, name)
        .as(
            text ->
                parser.apply(
                    text,
                    file ->
                        Trust.in(context, context.folder().resolve(name).resolveSibling(file))));
  }

  Optional<Path> certificate() {
    return Optional.ofNullable(certificate);
  }

  ServerOptions options(
      Path data, @Nullable Path config, @Nullable SharedStore shared, Destinations notices) {
    if ((certificate == null) != (key == null)) {
      throw usage("--tls-cert and --tls-key go together");
    }
    return new ServerOptions(
        data,
        listen.host(),
        listen.port(),
        config,
        certificate,
        key,
        insecure,
        context.variable("CANDOR_ADMIN_TOKEN").map(String::strip).orElse(null),
        shared,
        provider == null ? null : read(provider, ProviderSettings::parse),
        notices);
  }

  PostgresAddress database(String flag, String url) {
    try {
      return PostgresAddress.parse(url, context.env());
    } catch (InvalidInput fault) {
      throw usage(flag + ": " + fault.getMessage());
    }
  }

  ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(command).commandLine(), sentence);
  }
}
