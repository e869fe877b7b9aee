package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.event.Event;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Stores;
import dev.candor.testkit.PrivatePostgres;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a real store of its own, which leads and has loaded. */
abstract class StoreFixture {
  /** Making a database takes longer than most tests, so they take turns with one. */
  private static String sharedUrl;

  final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  Path file;
  String url;
  Store store;
  Loaded founded;

  boolean onPostgres() {
    return false;
  }

  @BeforeEach
  void found(@TempDir Path temporary) throws IOException, SQLException {
    file = Files.createDirectory(temporary.resolve("a ?#%41 folder")).resolve("candor.db");
    if (onPostgres()) {
      if (sharedUrl == null) {
        sharedUrl = PrivatePostgres.shared().newDatabase();
      }
      url = sharedUrl;
      execute("DROP SCHEMA IF EXISTS candor CASCADE");
    }
    store = open();
    store.lead("first");
    founded = store.load(1_000);
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
    }
  }

  Store open() {
    return onPostgres() ? Stores.postgres(address(url), registry) : Stores.sqlite(file, registry);
  }

  static PostgresAddress address(String url) {
    return PostgresAddress.parse(url, PrivatePostgres.shared().environment());
  }

  Loaded reopen(long now) {
    store.resign();
    store.close();
    store = open();
    store.lead("first");
    return store.load(now);
  }

  void commit(Event... events) {
    commit(List.of(events));
  }

  void commit(List<Event> events) {
    store.commit(events, List.of(), 2_000);
  }

  Connection connect() throws SQLException {
    return onPostgres()
        ? PrivatePostgres.shared().connect(url)
        : DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = connect()) {
      connection.createStatement().execute(sql);
    }
  }

  long number(String sql) throws SQLException {
    try (Connection connection = connect();
        ResultSet row = connection.createStatement().executeQuery(sql)) {
      assertThat(row.next()).isTrue();
      return row.getLong(1);
    }
  }

  static void assertFails(StoreFailure.Kind kind, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            StoreFailure.class,
            failure -> assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind));
  }
}
