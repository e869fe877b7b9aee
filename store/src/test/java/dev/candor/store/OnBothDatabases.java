package dev.candor.store;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that run once on each database. */
@ParameterizedClass
@ValueSource(strings = {"SQLite", "PostgreSQL"})
abstract class OnBothDatabases extends StoreFixture {
  @Parameter String database;

  @Override
  boolean onPostgres() {
    return database.equals("PostgreSQL");
  }
}
