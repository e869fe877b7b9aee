package dev.candor.cli.connect;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.MachineToken;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags and variables that say which server to talk to, and how. */
public final class ConnectionFlags {
  private static final String DEFAULT_SERVER = "http://127.0.0.1:7420";

  /** Makes a bad address on the command line wrong usage. */
  private static final class Checked implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        addresses(text);
        return text;
      } catch (Failure fault) {
        throw new TypeConversionException(fault.getMessage());
      }
    }
  }

  private final Context context = Context.ofCommand();
  private boolean heedsSignIn = true;

  @Option(
      names = "--server",
      paramLabel = "URL",
      order = 900,
      converter = Checked.class,
      description =
          "The server's address, or several with commas between. Default: CANDOR_SERVER, else the one that runs from your data folder, that you logged in to, or of /etc/candor/client.yaml.")
  private @Nullable String server;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      order = 901,
      description = "Trust the certificates in this PEM file for https. Default: CANDOR_CA_FILE.")
  private @Nullable Path caFile;

  /** Whether any of these flags is on the command line. */
  public boolean isGiven() {
    return server != null || caFile != null;
  }

  public CandorClient client() {
    List<URI> servers = servers();
    return givenToken(servers)
        .or(() -> login(servers).filter(login -> !login.hasExpired(context)).map(ClientFile::token))
        .map(this::client)
        .or(
            () ->
                machine(servers)
                    .map(
                        file ->
                            new CandorClient(
                                servers,
                                new MachineToken(file.socket()),
                                clusterTls().orElse(null),
                                context::remark)))
        // The server says best that it has expired.
        .or(() -> login(servers).map(ClientFile::token).map(this::client))
        .orElseThrow(() -> noToken(servers, "sign in with 'candor login', or "));
  }

  public CandorClient client(String token) {
    try {
      return new CandorClient(servers(), token, clusterTls().orElse(null), context::remark);
    } catch (IllegalArgumentException fault) {
      throw new Failure(String.valueOf(fault.getMessage()));
    }
  }

  /** Whether there is a credential that a sign-in would not replace. */
  public boolean needsNoSignIn() {
    return givenToken(servers()).isPresent() || machine(servers()).isPresent();
  }

  public Optional<ClientFile> login(List<URI> servers) {
    return signIn().filter(file -> file.isFor(servers));
  }

  private Optional<ClientFile> signIn() {
    return heedsSignIn ? ClientFile.user(context) : Optional.empty();
  }

  /** A daemon's token must not go to a cluster that its account has once signed in to. */
  public void ignoreSignIn() {
    heedsSignIn = false;
  }

  public Optional<ClientFile> machine(List<URI> servers) {
    return ClientFile.machine(context).filter(file -> file.isFor(servers));
  }

  /** The addresses that {@code --server} gives, if it is on the command line. */
  public Optional<List<URI>> flaggedServers() {
    return Optional.ofNullable(server).map(ConnectionFlags::addresses);
  }

  public List<URI> servers() {
    return flaggedServers()
        .or(
            () ->
                context
                    .variable("CANDOR_SERVER")
                    .or(() -> localFile("server.url"))
                    .map(ConnectionFlags::addresses))
        .or(() -> signIn().or(() -> ClientFile.machine(context)).map(ClientFile::servers))
        .or(() -> context.variable("CANDOR_TOKEN").map(_ -> addresses(DEFAULT_SERVER)))
        .orElseThrow(
            () ->
                new Failure(
                    "no server is running from "
                        + DataFolders.server(context)
                        + "; start one with 'candor up', run 'candor login --server URL', or set CANDOR_SERVER and CANDOR_TOKEN"));
  }

  /** For a daemon, which must not act on a person's sign-in. */
  public String token(List<URI> servers) {
    return givenToken(servers).orElseThrow(() -> noToken(servers, ""));
  }

  private static Failure noToken(List<URI> servers, String otherWay) {
    return new Failure(
        "there is no token for %s; %sset CANDOR_TOKEN to one from 'candor token create', or to the admin.token in the server's data folder"
            .formatted(servers.getFirst(), otherWay));
  }

  /**
   * The default folder's admin token is only ever sent to the server that runs from that folder.
   */
  private Optional<String> givenToken(List<URI> servers) {
    return context
        .variable("CANDOR_TOKEN")
        .map(String::strip)
        .or(
            () ->
                localFile("server.url")
                    .filter(url -> addresses(url).equals(servers))
                    .flatMap(_ -> localFile("admin.token")));
  }

  public Optional<SSLContext> tls() {
    return Trust.of(context, caFile);
  }

  /** The same for the cluster that is called, whose file may name its authority. */
  public Optional<SSLContext> clusterTls() {
    return clusterCaFile().map(file -> Trust.in(context, file));
  }

  /** As a whole path. */
  public Optional<Path> caFile() {
    return Trust.file(context, caFile).map(context.folder()::resolve);
  }

  public Optional<Path> clusterCaFile() {
    List<URI> servers = servers();
    return caFile()
        .or(
            () ->
                servers.stream().anyMatch(server -> server.getScheme().equals("https"))
                    ? login(servers)
                        .map(ClientFile::caFile)
                        .or(() -> machine(servers).map(ClientFile::caFile))
                    : Optional.empty());
  }

  private Optional<String> localFile(String name) {
    Path file = DataFolders.server(context).resolve(name);
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (NoSuchFileException | AccessDeniedException _) {
      return Optional.empty(); // Under sudo, HOME may still be another's.
    } catch (IOException fault) {
      throw Failure.cannot("read", file, fault);
    }
  }

  static List<URI> addresses(String list) {
    return Arrays.stream(list.split(",", -1)).map(ConnectionFlags::address).toList();
  }

  public static URI address(String text) {
    try {
      URI address = new URI(text.strip().replaceFirst("/+$", ""));
      if (address.toString().matches("https?://[^?#@]+")
          && address.getHost() != null
          && address.getPort() <= 65_535) {
        return address;
      }
    } catch (URISyntaxException _) {
      // One sentence serves for every way of being wrong.
    }
    throw new Failure(
        Words.quote(text) + " is not a server's address; write it like " + DEFAULT_SERVER);
  }
}
