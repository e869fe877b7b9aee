package dev.candor.kubernetes.api;

import static java.util.Objects.requireNonNullElse;

import dev.candor.model.document.Document;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DatabindException;

/** One context of a kubeconfig file, as fabric8's client reads it. */
record Kubeconfig(Path file, Config settings, AuthInfo user) {

  /** A null context is the file's current one. This runs the user's exec plugin, if it has one. */
  static Kubeconfig read(Path file, @Nullable String context) throws IOException {
    if (Document.read(file, Document.MAX_BYTES).isBlank()) {
      throw new IOException("it is empty");
    }
    try {
      var parsed = KubeConfigUtils.parseConfig(file.toFile());
      // An empty one takes nothing from the environment, nor from any other file.
      Config settings = Config.empty();
      KubeConfigUtils.merge(settings, context, parsed);
      if (settings.getFileWithCluster() == null || settings.getFileWithAuthInfo() == null) {
        throw new IOException("its current-context must name a context with a cluster and a user");
      }
      String name = settings.getCurrentContext().getContext().getUser();
      return new Kubeconfig(
          file,
          settings,
          parsed.getUsers().stream()
              .filter(user -> name.equals(user.getName()))
              .map(NamedAuthInfo::getUser)
              .findFirst()
              .orElseThrow());
    } catch (RuntimeException fault) {
      throw new IOException(headline(fault), fault);
    }
  }

  /** Without the parser's excerpts of the file, which holds secrets. */
  private static String headline(Throwable fault) {
    if (fault instanceof DatabindException) {
      return "it is not laid out as one";
    }
    return fault.getCause() == null
        ? String.valueOf(fault.getMessage())
            .lines()
            .filter(line -> !line.startsWith("  "))
            .map(String::strip)
            .collect(Collectors.joining(" "))
        : headline(fault.getCause());
  }

  Access access() throws IOException {
    if (Stream.of(
            settings.getHttpProxy(),
            settings.getHttpsProxy(),
            settings.getTlsServerName(),
            user.getAuthProvider(),
            user.getUsername(),
            user.getAs())
        .anyMatch(Objects::nonNull)) {
      throw new IOException(
          "proxy-url, tls-server-name, auth-provider, username and as are not supported");
    }
    String namespace = requireNonNullElse(settings.getNamespace(), "");
    return Access.of(
        settings,
        new Token(token(), () -> again().token()),
        namespace.isEmpty() ? "default" : namespace);
  }

  private Kubeconfig again() throws IOException {
    Kubeconfig now = read(file, settings.getCurrentContext().getName());
    if (!Objects.equals(now.settings.getMasterUrl(), settings.getMasterUrl())) {
      throw new IOException(file + " now names another cluster");
    }
    return now;
  }

  private String token() throws IOException {
    if (user.getTokenFile() != null) {
      return Files.readString(file.resolveSibling(user.getTokenFile()));
    }
    String token = requireNonNullElse(settings.getAutoOAuthToken(), "");
    if (token.isEmpty() && user.getExec() != null && settings.getClientCertData() == null) {
      throw new IOException("its exec plugin gave no credentials");
    }
    return token;
  }
}
