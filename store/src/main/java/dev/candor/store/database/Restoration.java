package dev.candor.store.database;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Role;
import dev.candor.model.people.Means;
import dev.candor.model.text.Json;
import dev.candor.store.StoredClock;
import dev.candor.store.StoredToken;
import dev.candor.store.sql.Columns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Makes safe a store that has forgotten what happened after its backup. It works on every version
 * of the tables.
 */
public record Restoration(long nextJob, List<Token> tokens) {
  /** One that came back, and awaits confirmation. */
  public record Token(String id, String user, Role role) {}

  private static final long LEAST_SKIPPED_IDS = 1_000_000;

  /** It skips one more id for each millisecond that the store does not know of. */
  static Restoration apply(Handle handle) {
    Map<String, Object> cluster = handle.select("SELECT * FROM cluster").mapToMap().one();
    long offset =
        cluster.get("clock") instanceof String json
            ? Json.MAPPER.readValue(json, StoredClock.class).steps().offset()
            : 0;
    long forgotten =
        System.currentTimeMillis()
            - offset
            - ((Number) requireNonNull(cluster.get("last_alive"))).longValue();
    handle.execute(
        "UPDATE cluster SET last_job = last_job + ?", LEAST_SKIPPED_IDS + Math.max(0, forgotten));
    handle.select("SELECT * FROM tokens").mapToMap().list().stream()
        .filter(Restoration::isMadeAnew)
        .forEach(token -> handle.execute("DELETE FROM tokens WHERE id = ?", token.get("id")));
    handle.execute(
        "UPDATE tokens SET hash = ? || hash WHERE hash NOT LIKE ?",
        StoredToken.UNCONFIRMED,
        StoredToken.UNCONFIRMED + "%");
    return new Restoration(
        handle.select("SELECT last_job + 1 FROM cluster").mapTo(long.class).one(),
        handle
            .select("SELECT id, user_name, role FROM tokens ORDER BY created_at, id")
            .map(
                (row, _) ->
                    new Token(
                        row.getString("id"),
                        row.getString("user_name"),
                        Columns.code(row, "role", Role.class)))
            .list());
  }

  /**
   * Servers make these anew, from their own secrets, and people by signing in again. Early versions
   * of the table have no origin.
   */
  private static boolean isMadeAnew(Map<String, Object> token) {
    String id = String.valueOf(token.get("id"));
    return id.equals(StoredToken.ADMIN_ID)
        || id.equals(StoredToken.FEDERATION_ID)
        || id.startsWith(StoredToken.LOGIN)
        || (token.get("origin") instanceof String json
            && Columns.ifSound(json, StoredToken.Origin.class)
                .filter(
                    origin -> origin.means() == Means.MACHINE || origin.means() == Means.PROVIDER)
                .isPresent());
  }

  /** For PostgreSQL, where an operator restores a dump with none of our code. */
  static void applyIfLoadedFromDump(Handle handle) {
    Optional<Boolean> original =
        handle
            .select("SELECT written_by = CAST(xmin AS TEXT) FROM provenance")
            .mapTo(boolean.class)
            .findOne();
    if (original.orElse(false)) {
      return;
    }
    if (original.isPresent()) {
      apply(handle);
    }
    handle.execute("DELETE FROM provenance");
    // A row's xmin is the lower 32 bits of the id.
    handle.execute("INSERT INTO provenance VALUES (CAST(txid_current() % 4294967296 AS TEXT))");
  }
}
