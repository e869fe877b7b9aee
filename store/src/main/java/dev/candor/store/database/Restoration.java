package dev.candor.store.database;

import static java.util.Objects.requireNonNull;

import dev.candor.model.people.Means;
import dev.candor.model.text.Json;
import dev.candor.store.StoredClock;
import dev.candor.store.StoredToken;
import dev.candor.store.commit.Loader;
import dev.candor.store.sql.Conditions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Makes safe a store that has forgotten what happened after its backup. It works on every version
 * of the tables.
 */
public record Restoration(long nextJob, List<StoredToken> tokens) {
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
    // Servers make these anew, from their own secrets, and people by signing in again.
    handle.execute(
        "DELETE FROM tokens WHERE id IN (?, ?) OR id LIKE ? OR origin LIKE ? OR origin LIKE ?",
        StoredToken.ADMIN_ID,
        StoredToken.FEDERATION_ID,
        StoredToken.LOGIN + "%",
        madeBy(Means.MACHINE),
        madeBy(Means.PROVIDER));
    handle.execute(
        "UPDATE tokens SET hash = ? || hash WHERE hash NOT LIKE ?",
        StoredToken.UNCONFIRMED,
        StoredToken.UNCONFIRMED + "%");
    return new Restoration(
        handle.select("SELECT last_job + 1 FROM cluster").mapTo(long.class).one(),
        Loader.tokens(handle, new Conditions()));
  }

  private static String madeBy(Means means) {
    return "{\"means\":\"" + means.code() + "\"%";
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
