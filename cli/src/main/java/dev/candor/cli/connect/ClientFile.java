package dev.candor.cli.connect;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.client.MachineToken;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file that tells commands where the cluster is: the machine's, or the one that {@code candor
 * login} has written for a user.
 *
 * @param token only in a user's
 * @param socket only in the machine's
 */
public record ClientFile(
    List<URI> servers,
    @Nullable Path caFile,
    @Nullable String token,
    @Nullable Instant expiresAt,
    Path socket) {
  public static Path ofMachine(Context context) {
    return context
        .folder()
        .resolve(context.variable("CANDOR_CLIENT_FILE").orElse("/etc/candor/client.yaml"));
  }

  public static Path ofUser(Context context) {
    return DataFolders.under(context, "XDG_CONFIG_HOME", ".config").resolve("login.yaml");
  }

  public static Optional<ClientFile> machine(Context context) {
    Path file = ofMachine(context);
    return context.variable("CANDOR_CLIENT_FILE").isPresent() || Files.exists(file)
        ? Optional.of(read(context, file, List.of("server", "ca_file", "socket")))
        : Optional.empty();
  }

  /** Under sudo, HOME may still be another's. */
  public static Optional<ClientFile> user(Context context) {
    Path file = ofUser(context);
    try {
      return Files.getOwner(file).getName().equals(System.getProperty("user.name"))
          ? Optional.of(read(context, file, List.of("server", "ca_file", "token", "expires_at")))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static ClientFile read(Context context, Path file, List<String> keys) {
    return InputFile.read(context, file.toString())
        .as(
            text -> {
              Fields fields = new Fields(Document.parse(text), keys);
              Function<Value, Path> path = value -> value.as(file::resolveSibling);
              List<URI> servers =
                  fields.require("server").items().stream()
                      .flatMap(list -> list.as(ClientFile::addresses).stream())
                      .toList();
              if (servers.isEmpty()) {
                throw fields
                    .place("server")
                    .invalid("names no address; write it like https://HOST:7420");
              }
              return new ClientFile(
                  servers,
                  fields.get("ca_file").map(path).orElse(null),
                  fields.get("token").map(Value::text).orElse(null),
                  fields.get("expires_at").map(Value::moment).orElse(null),
                  fields.get("socket").map(path).orElse(MachineToken.USUAL_SOCKET));
            });
  }

  private static List<URI> addresses(String list) {
    try {
      return ConnectionFlags.addresses(list);
    } catch (Failure fault) {
      throw new IllegalArgumentException(fault.getMessage(), fault);
    }
  }

  /** Its credential goes to the addresses that it names, and to no other. */
  public boolean isFor(List<URI> wanted) {
    return servers.containsAll(wanted);
  }

  public boolean hasExpired(Context context) {
    return expiresAt != null && !context.clock().instant().isBefore(expiresAt);
  }

  /** As the user's own, which only they can read. */
  public void write(Context context) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    values.put("server", servers.stream().map(URI::toString).toList());
    values.put("ca_file", Objects.toString(caFile, null));
    values.put("token", token);
    values.put("expires_at", Objects.toString(expiresAt, null));
    StringBuilder text = new StringBuilder();
    values.forEach(
        (key, value) ->
            text.append(key)
                .append(": ")
                .append(Json.MAPPER.writeValueAsString(value))
                .append('\n'));
    Path file = ofUser(context);
    try {
      Files.createDirectories(requireNonNull(file.getParent()), PrivateFiles.FOLDER);
      PrivateFiles.replace(file, text.toString());
    } catch (IOException fault) {
      throw Failure.cannot("write", file, fault);
    }
  }

  /** Without the token. */
  @Override
  public String toString() {
    return "the way to " + servers;
  }
}
