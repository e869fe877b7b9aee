package dev.candor.kubernetes.api;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.FileErrors;
import dev.candor.server.StartFailure;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import javax.net.ssl.SSLContext;

/**
 * Where an API server is, and how to be let in. There is no default for either.
 *
 * @param token empty where a client certificate does instead
 * @param namespace the one that kubectl would use
 */
public record Access(URI server, SSLContext tls, Token token, String namespace) {
  /** Where a pod finds the credentials of its service account. */
  public static final Path ACCOUNT_FOLDER =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

  /**
   * By the file's current context.
   *
   * @throws StartFailure with one sentence that says what to do
   */
  public static Access ofKubeconfig(Path file) {
    try {
      return Kubeconfig.read(file.toAbsolutePath(), null).access();
    } catch (IOException | InvalidInput failure) {
      throw new StartFailure(
          "cannot use the kubeconfig %s (%s); check it and the files that it names"
              .formatted(file, FileErrors.describe(failure)));
    }
  }

  /**
   * By the service account of the pod that this is.
   *
   * @throws StartFailure likewise
   */
  public static Access inCluster(Map<String, String> env, Path folder) {
    String host = env.getOrDefault("KUBERNETES_SERVICE_HOST", "");
    String port = env.getOrDefault("KUBERNETES_SERVICE_PORT", "");
    if (host.isEmpty() || !port.matches("\\d{1,5}")) {
      throw new StartFailure(
          "KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not set, so this is no pod; use --kubeconfig FILE");
    }
    try {
      Config settings = Config.empty();
      settings.setMasterUrl(
          new URI("https", null, host, Integer.parseInt(port), null, null, null).toString());
      settings.setCaCertFile(folder.resolve("ca.crt").toString());
      Token.Source token = () -> Files.readString(folder.resolve("token"));
      return of(
          settings,
          new Token(token.fetch(), token),
          Files.readString(folder.resolve("namespace")).strip());
    } catch (IOException | URISyntaxException failure) {
      throw new StartFailure(
          "cannot use the pod's service account (%s); let the pod mount its token"
              .formatted(FileErrors.describe(failure)));
    }
  }

  static Access of(Config settings, Token token, String namespace) throws IOException {
    try {
      URI server = new URI(String.valueOf(settings.getMasterUrl()).replaceFirst("/$", ""));
      if (!"https".equals(server.getScheme()) || server.getHost() == null) {
        throw new IOException("its server must be an https address");
      }
      return new Access(server, SSLUtils.sslContext(settings), token, namespace);
    } catch (URISyntaxException | GeneralSecurityException | IllegalArgumentException failure) {
      throw new IOException(failure.getMessage(), failure);
    }
  }
}
