package dev.candor.cli.people;

import dev.candor.cli.CandorProcess;
import dev.candor.model.text.Json;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A real OpenID Connect provider on loopback: Debian's Glewlwyd, with a database of its own. */
final class PrivateProvider implements AutoCloseable {
  private static final Path HOME =
      Path.of(System.getProperty("user.home"), ".cache/candor-peers/glewlwyd/usr");
  private static final String PASSWORD = "password";

  private final Path folder;
  private final String api;
  private final Browser admin = new Browser();
  private Process process;

  PrivateProvider(Path folder) throws Exception {
    Needs.that(
        Files.isDirectory(HOME),
        "an identity provider; .ci/run unpacks Glewlwyd into " + HOME.getParent());
    this.folder = folder;
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    api = "http://127.0.0.1:" + port + "/api";
    try (Connection database =
        DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("provider.db"))) {
      database
          .createStatement()
          .executeUpdate(
              Files.readString(
                  HOME.resolve("share/dbconfig-common/data/glewlwyd/install/sqlite3")));
      database
          .createStatement()
          .executeUpdate(
              "UPDATE g_user_module_instance SET gumi_parameters = json_set(gumi_parameters, '$.\"data-format\".teams', json('{\"multiple\": true, \"read\": true, \"write\": true}'))");
    }
    Files.writeString(
        folder.resolve("provider.conf"),
        """
        port=%s
        bind_address="127.0.0.1"
        external_url="http://127.0.0.1:%1$s"
        login_url="login.html"
        api_prefix="api"
        log_mode="console"
        cookie_secure=0
        user_module_path="%2$s/user"
        client_module_path="%2$s/client"
        user_auth_scheme_module_path="%2$s/scheme"
        plugin_module_path="%2$s/plugin"
        hash_algorithm="SHA512"
        database={type="sqlite3"; path="provider.db"}
        """
            .formatted(port, HOME.resolve("lib/glewlwyd")));
    start();
    logIn(admin, "admin");
    addPlugin();
  }

  void start() throws IOException {
    process =
        new ProcessBuilder(HOME.resolve("bin/glewlwyd").toString(), "-c", "provider.conf")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("provider.log").toFile())
            .start();
    CandorProcess.await(() -> "the provider", () -> admin.reaches(api + "/auth/"));
  }

  String issuer() {
    return api + "/oidc";
  }

  private void addPlugin() throws GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    admin.json(
        "POST",
        api + "/mod/plugin/",
        """
        {"module": "oidc", "name": "oidc", "display_name": "oidc", "parameters": {
          "iss": "%s", "jwt-type": "rsa", "jwt-key-size": "256", "key": "%s", "cert": "%s", "jwks-show": true,
          "access-token-duration": 600, "refresh-token-duration": 600, "code-duration": 600,
          "auth-type-code-enabled": true, "auth-type-id-token-enabled": true, "auth-type-device-enabled": true,
          "device-authorization-expiration": 600, "device-authorization-interval": 1,
          "pkce-allowed": true, "pkce-required": true, "subject-type": "public", "scope": [],
          "claims": [{"name": "account", "user-property": "username", "type": "string", "mandatory": true, "on-demand": false, "scope": []},
                     {"name": "groups", "user-property": "teams", "type": "string", "mandatory": true, "on-demand": false, "scope": []}]}}
        """
            .formatted(
                issuer(), pem("PRIVATE", keys.getPrivate()), pem("PUBLIC", keys.getPublic())));
  }

  private static String pem(String kind, Key key) {
    return "-----BEGIN %s KEY-----\\n%s\\n-----END %1$s KEY-----\\n"
        .formatted(kind, Base64.getEncoder().encodeToString(key.getEncoded()));
  }

  /** The text of the file for --oidc. */
  String settings() {
    return "{issuer: '%s', client_id: candor, client_secret: s3, user_claim: account, scopes: [], users: ['@lab']}"
        .formatted(issuer());
  }

  /** Lets browsers come back to these servers. */
  void register(List<URI> servers) {
    admin.json(
        "POST",
        api + "/client/",
        """
        {"client_id": "candor", "confidential": true, "client_secret": "s3", "enabled": true, "scope": [], "redirect_uri": %s,
         "authorization_type": ["code", "device_authorization"], "token_endpoint_auth_method": ["client_secret_basic"]}
        """
            .formatted(
                Json.MAPPER.writeValueAsString(
                    servers.stream().map(server -> server + "/login/return").toList())));
  }

  /** A new user, and a browser in which they have logged in there and trust Candor. */
  Browser user(String name, String... groups) {
    admin.json(
        "POST",
        api + "/user/",
        Json.MAPPER.writeValueAsString(
            Map.of(
                "username",
                name,
                "password",
                PASSWORD,
                "scope",
                List.of("openid", "g_profile"),
                "teams",
                groups,
                "enabled",
                true)));
    Browser browser = new Browser();
    logIn(browser, name);
    browser.json("PUT", api + "/auth/grant/candor", "{\"scope\": \"openid\"}");
    return browser;
  }

  private void logIn(Browser browser, String name) {
    browser.json(
        "POST",
        api + "/auth/",
        Json.MAPPER.writeValueAsString(Map.of("username", name, "password", PASSWORD)));
  }

  /** Does what its login page would, and gives where that leads. */
  static String approve(Browser browser, String address) {
    return Browser.target(browser.get(address + "&g_continue"));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
