package dev.candor.store;

import dev.candor.model.event.Event;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a real store in a folder of its own. */
abstract class OnDisk {
  final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  Path file;
  Store store;
  Loaded founded;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    file = Files.createDirectory(temporary.resolve("a ?#%41 folder")).resolve("candor.db");
    store = Stores.sqlite(file, registry);
    founded = store.load(1_000);
  }

  @AfterEach
  void close() {
    store.close();
  }

  Loaded reopen(long now) {
    store.close();
    store = Stores.sqlite(file, registry);
    return store.load(now);
  }

  void commit(Event... events) {
    commit(List.of(events));
  }

  void commit(List<Event> events) {
    store.commit(events, List.of(), 2_000);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
  }
}
