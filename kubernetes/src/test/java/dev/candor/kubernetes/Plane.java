package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import dev.candor.testkit.PrivateKubernetes;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** A control plane of these tests, with the shipped manifests, as its administrator sees it. */
final class Plane {
  static final List<String> NAMESPACES = List.of("default", "shop", "candor-tasks");
  private static final YAMLMapper YAML = new YAMLMapper();
  private static Plane shared;
  private static Plane sharedWithNode;

  final PrivateKubernetes servers;

  /** What kubectl said of the manifests. */
  final String applied;

  /** Of the account that the manifests make. */
  final String token;

  final SSLContext tls;
  private final HttpClient http;

  private Plane(PrivateKubernetes servers) throws IOException, GeneralSecurityException {
    this.servers = servers;
    applied = servers.kubectl("apply", "-f", absolute("../deploy/kubernetes"));
    token =
        servers.kubectl("create", "token", "candor", "--namespace=candor", "--duration=2h").strip();
    tls = tls(servers.certificate().toString(), servers.key().toString());
    http = HttpClient.newBuilder().sslContext(tls).proxy(HttpClient.Builder.NO_PROXY).build();
    servers.kubectl("apply", "--server-side", "-f", absolute("src/test/resources/fixtures.yaml"));
  }

  static synchronized Plane shared() throws IOException, GeneralSecurityException {
    if (shared == null) {
      shared = new Plane(PrivateKubernetes.start());
    }
    return shared;
  }

  static synchronized Plane sharedWithNode() throws IOException, GeneralSecurityException {
    if (sharedWithNode == null) {
      sharedWithNode = new Plane(PrivateKubernetes.startWithNode());
    }
    return sharedWithNode;
  }

  private static String absolute(String path) {
    return Path.of(path).toAbsolutePath().toString();
  }

  private static SSLContext tls(String certificate, String key)
      throws IOException, GeneralSecurityException {
    return SSLUtils.sslContext(
        SSLUtils.keyManagers(null, certificate, null, key, "RSA", "changeit", null, null),
        SSLUtils.trustManagers(null, certificate, false, null, null));
  }

  /** "name" is in the namespace default, and "namespace/name" in another. */
  static String pod(String name) {
    String[] parts = (name.contains("/") ? name : "default/" + name).split("/", 2);
    return "/api/v1/namespaces/" + parts[0] + "/pods/" + parts[1];
  }

  JsonNode get(String path) {
    return expect(send(servers.adminToken(), "GET", path, ""));
  }

  boolean has(String path) {
    return send(servers.adminToken(), "GET", path, "").statusCode() == 200;
  }

  /** Here and below, the fields are the inside of a YAML flow mapping. */
  JsonNode create(String path, String fields) {
    return expect(send(servers.adminToken(), "POST", path, fields));
  }

  void patch(String path, String fields) {
    expect(send(servers.adminToken(), "PATCH", path, fields));
  }

  void delete(String path) {
    expect(send(servers.adminToken(), "DELETE", path, ""));
  }

  HttpResponse<String> send(String token, String method, String path, String fields) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + servers.port() + path))
            .header("Authorization", "Bearer " + token)
            .header(
                "Content-Type",
                method.equals("PATCH")
                    ? "application/strategic-merge-patch+json"
                    : "application/json")
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    fields.isEmpty() ? "" : YAML.readTree("{" + fields + "}").toString()))
            .build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  private static JsonNode expect(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isLessThan(300);
    return Json.MAPPER.readTree(response.body());
  }

  /** Takes away all that a test may have made, but for nodes. */
  void clear() {
    for (String namespace : NAMESPACES) {
      delete("/api/v1/namespaces/" + namespace + "/pods?gracePeriodSeconds=0");
    }
    List.of(
            "/api/v1/persistentvolumes",
            "/api/v1/namespaces/default/persistentvolumeclaims",
            "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
            "/apis/storage.k8s.io/v1/storageclasses",
            "/apis/resource.k8s.io/v1/deviceclasses",
            "/apis/resource.k8s.io/v1/resourceslices",
            "/apis/storage.k8s.io/v1/csinodes")
        .forEach(this::delete);
  }
}
