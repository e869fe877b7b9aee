package dev.candor.store.queries;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.store.JobFilter;
import dev.candor.store.JobSearch;
import dev.candor.store.ListedJob;
import dev.candor.store.Submission;
import dev.candor.store.rows.DamagedRows;
import dev.candor.store.rows.JobRows;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.NewestRows;
import dev.candor.store.sql.ParseCache;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads jobs. */
public final class JobQueries {

  /** How many ids one part of a search covers. */
  public static final int STRETCH = 20_000;

  private static final long MOST_LISTED_BYTES = 8L << 20;

  private JobQueries() {}

  public static Map<Long, JobStatus> ended(Handle handle, Collection<Long> ids) {
    JobRows rows = new JobRows(new ParseCache());
    Map<Long, JobStatus> found = new HashMap<>();
    for (List<Long> some : Conditions.parts(ids)) {
      new Conditions()
          .andIn("id", some)
          .and("ending IS NOT NULL")
          .selectAll(handle, "SELECT * FROM jobs", "")
          .map((row, _) -> status(rows.job(row), row))
          .forEach(status -> found.put(status.job().id(), status));
    }
    return found;
  }

  public static List<Long> unknown(Handle handle, Collection<Long> ids) {
    Set<Long> known = new HashSet<>();
    for (List<Long> some : Conditions.parts(ids)) {
      new Conditions()
          .andIn("id", some)
          .selectAll(handle, "SELECT id FROM jobs", "")
          .mapTo(long.class)
          .forEach(known::add);
    }
    return ids.stream().filter(id -> !known.contains(id)).toList();
  }

  /** Fewer than the limit if they are large. */
  public static JobSearch.Found list(Handle handle, JobFilter filter, long before, int limit) {
    NewestRows newest = new NewestRows("jobs", "id").whose(filter.user(), filter.queue());
    if (!filter.states().isEmpty() || filter.user() != null || filter.queue() != null) {
      Set<JobState> states =
          filter.states().isEmpty() ? EnumSet.allOf(JobState.class) : filter.states();
      newest.among("state", states.stream().map(JobState::code).toList());
    }
    List<Long> ids =
        newest.below(handle, List.of(before), limit + 1).stream().map(List::getFirst).toList();
    return firstOf(handle, ids, limit);
  }

  /** The list ends at a job that was pruned, as all that ended before it were. */
  public static JobSearch.Found failed(Handle handle, @Nullable Long after, int limit) {
    List<Long> ids =
        new Conditions()
            .and("state || '' = 'failed'")
            .andIfSet("(ended_at + 0, id) < (SELECT ended_at, id FROM jobs WHERE id = ?)", after)
            .select(handle, "SELECT id FROM jobs", "ORDER BY ended_at + 0 DESC, id DESC", limit + 1)
            .mapTo(long.class)
            .list();
    return firstOf(handle, ids, limit);
  }

  /** From ids that were read with one more than the limit, to learn whether more follow. */
  private static JobSearch.Found firstOf(Handle handle, List<Long> ids, int limit) {
    return listed(
        handle,
        ids.subList(0, Math.min(limit, ids.size())),
        ids.size() > limit ? ids.get(limit - 1) : null);
  }

  public static JobSearch.Found search(
      Handle handle, JobFilter filter, JobSearch search, long before, int limit) {
    long top =
        handle
            .select("SELECT coalesce(max(id), 0) FROM jobs WHERE id < ?", before)
            .mapTo(long.class)
            .one();
    long bottom = top - STRETCH + 1;
    // Columns are joined to '' so that no other index tempts the planner from the order of ids.
    Conditions where =
        new Conditions()
            .and("id BETWEEN ? AND ?", bottom, top)
            .andIfSet("user_name || '' = ?", filter.user())
            .andWithin(filter.queue(), "queue || ''")
            .andIfSet(
                "lower(name) LIKE lower(?) ESCAPE '!'",
                search.name() == null ? null : pattern(search.name()))
            .andIfSet("coalesce(ended_at, " + Long.MAX_VALUE + ") >= ?", search.since())
            .andIfSet("submitted_at + 0 < ?", search.until());
    if (search.node() != null) {
      where.and(
          """
          EXISTS (SELECT 1 FROM attempts WHERE job = jobs.id AND node || '' = ?
              AND coalesce(attempts.ended_at, ?) >= ? AND started_at + 0 < ?)""",
          search.node(),
          Long.MAX_VALUE,
          Objects.requireNonNullElse(search.since(), 0L),
          Objects.requireNonNullElse(search.until(), Long.MAX_VALUE));
    }
    if (search.reason() != null) {
      where.and(
          """
          id IN (SELECT job FROM live_jobs WHERE job BETWEEN ? AND ?
            AND clock IN (
              SELECT own.id FROM wait_clocks AS own LEFT JOIN shared_clocks ON shared = shared_clocks.id
              WHERE coalesce(shared_clocks.reason, own.reason) = ?))""",
          bottom,
          top,
          search.reason().code());
    }
    if (!filter.states().isEmpty()) {
      where.andIn("state || ''", filter.states().stream().map(JobState::code).toList());
    }
    List<Long> ids =
        where
            .select(handle, "SELECT id FROM jobs", "ORDER BY id DESC", limit)
            .mapTo(long.class)
            .list();
    long rest = ids.size() == limit ? ids.getLast() : bottom;
    return listed(handle, ids, rest > 1 ? rest : null);
  }

  /** A name is kept as JSON, so a part of one is sought as that. */
  private static String pattern(String part) {
    String json = Columns.json(part);
    return "%" + json.substring(1, json.length() - 1).replaceAll("[!%_]", "!$0") + "%";
  }

  private static JobSearch.Found listed(Handle handle, List<Long> all, @Nullable Long rest) {
    List<Long> ids = thoseThatFit(handle, all);
    Map<Long, JobStatus> ended = ended(handle, ids);
    return new JobSearch.Found(
        ids.stream().map(id -> new ListedJob(id, ended.get(id))).toList(),
        ids.size() < all.size() ? ids.getLast() : rest);
  }

  /** The first one, however large, and as many more as one part of a list may hold. */
  private static List<Long> thoseThatFit(Handle handle, List<Long> ids) {
    Map<Long, Long> sizes = new HashMap<>();
    for (List<Long> some : Conditions.parts(ids)) {
      new Conditions()
          .andIn("id", some)
          .selectAll(handle, "SELECT id, octet_length(definition) AS size FROM jobs", "")
          .map((row, _) -> Map.entry(row.getLong("id"), row.getLong("size")))
          .forEach(job -> sizes.put(job.getKey(), job.getValue()));
    }
    long bytes = 0;
    for (int count = 0; count < ids.size(); count++) {
      bytes += sizes.getOrDefault(ids.get(count), 0L);
      if (count > 0 && bytes > MOST_LISTED_BYTES) {
        return ids.subList(0, count);
      }
    }
    return ids;
  }

  /** An id that a restored member of a federation has skipped passes for pruned too. */
  public static boolean wasPruned(Handle handle, long job) {
    return handle
        .select(
            """
            SELECT 1 FROM cluster WHERE pruned_to > 0 AND ? BETWEEN 1 AND last_job
              AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = ?)""",
            job,
            job)
        .mapTo(int.class)
        .findOne()
        .isPresent();
  }

  public static Optional<Submission> submission(Handle handle, String user, String key) {
    return new Conditions()
        .and("user_name = ? AND idempotency_key = ?", user, key)
        .selectAll(handle, "SELECT * FROM submissions", "")
        .map(
            (row, _) ->
                new Submission(
                    user,
                    key,
                    row.getString("digest"),
                    List.of(Columns.read(row, "jobs", Long[].class))))
        .findOne();
  }

  private static JobStatus status(Job job, ResultSet row) throws SQLException {
    return DamagedRows.ending(row)
        .status(job, Columns.code(row, "state", JobState.class), row.getLong("ended_at"));
  }
}
