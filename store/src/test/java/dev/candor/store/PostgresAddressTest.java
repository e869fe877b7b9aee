package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.document.InvalidInput;
import dev.candor.store.database.PostgresAddress;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresAddressTest {
  @ParameterizedTest
  @CsvSource({
    "postgresql://ann:hunter2@db/x, PGPASSWORD",
    "postgresql://ann:hunter2/@#@db/x, PGPASSWORD",
    "postgresql://ann@db/x?password=hunter2, PGPASSWORD",
    "host=db password=hunter2, PGPASSWORD",
    "postgresql://ann:hunter2, must look like",
    "mysql://hunter2@db/x, must look like",
    "postgresql://db/x, must look like",
    "postgresql://ann@db, must look like",
    "postgresql://ann@db:99999/x, must look like",
    "postgresql://ann@db/%zz, must look like",
    "postgresql://ann@db/x?socketFactory=hunter2, may set only",
    "postgresql://ann@db/x?sslmode=hunter2, must be one of"
  })
  void aBadUrlIsRefusedWithoutBeingQuoted(String url, String advice) {
    assertThatThrownBy(() -> PostgresAddress.parse(url, Map.of()))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(advice)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void namesMayBeEscapedAndThePortLeftOut() {
    assertThat(PostgresAddress.parse("postgres://a%40b+c@[::1]/my%20db", Map.of()).source())
        .satisfies(
            source -> {
              assertThat(source.getUser()).isEqualTo("a@b+c");
              assertThat(source.getUrl()).startsWith("jdbc:postgresql://[::1]:5432/my+db");
            });
  }

  @Test
  void requireChecksTheCertificateOnceItIsToldWhomToTrust() {
    String url = "postgresql://ann@db/candor?sslmode=require";

    assertThat(PostgresAddress.parse(url, Map.of()).source().getSslMode()).isEqualTo("require");
    assertThat(PostgresAddress.parse(url + "&sslrootcert=/ca.pem", Map.of()).source().getSslMode())
        .isEqualTo("verify-ca");
  }
}
