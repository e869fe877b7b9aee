package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Stores;
import dev.candor.testkit.Needs;
import dev.candor.testkit.PrivatePostgres;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresTlsTest {
  @TempDir Path folder;

  @Test
  void itTrustsAndTakesWhatPsqlDoes() throws Exception {
    Needs.that(Files.exists(Path.of("/usr/bin/openssl")), "Debian's openssl");
    String script =
        """
        set -e
        for name in server other; do
          openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=$name -keyout $name.key -out $name.crt
        done
        openssl genrsa -traditional -out pkcs1.key 2048
        openssl ecparam -genkey -name prime256v1 -out sec1.key
        openssl genpkey -algorithm RSA -out pkcs8.key
        for name in pkcs1 sec1 pkcs8; do
          openssl req -new -key $name.key -subj /CN=candor |
            openssl x509 -req -CA server.crt -CAkey server.key -CAcreateserial -out $name.crt
        done
        """;
    Process making =
        new ProcessBuilder("sh", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String said = making.inputReader().readAllAsString();
    assertThat(making.waitFor()).as(said).isZero();
    assertThat(folder.resolve("pkcs1.key")).content().contains("BEGIN RSA PRIVATE KEY");

    try (PrivatePostgres postgres = PrivatePostgres.start()) {
      String url =
          postgres.newDatabase()
              + "?sslmode=require&sslrootcert=%1$s/%2$s.crt&sslcert=%1$s/%3$s.crt&sslkey=%1$s/%3$s.key";
      postgres.requireTls(folder.resolve("server.crt"), folder.resolve("server.key"));

      for (String key : List.of("pkcs1", "sec1", "pkcs8")) {
        assertThat(leader(url.formatted(folder, "server", key))).as(key).isEmpty();
      }
      StoreFixture.assertFails(
          StoreFailure.Kind.REFUSED, () -> leader(url.formatted(folder, "other", "pkcs1")));
      StoreFixture.assertFails(
          StoreFailure.Kind.REFUSED,
          () -> leader(url.formatted(folder, "other", "pkcs1").replaceFirst("&sslcert.*", "")));
    }
  }

  private static Optional<Leader> leader(String url) {
    try (Store store =
        Stores.postgres(PostgresAddress.parse(url, Map.of()), new SimpleMeterRegistry())) {
      return store.leader();
    }
  }
}
