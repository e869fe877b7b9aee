package dev.candor.store.commit;

/** The statements of a commit, in the order in which they run. */
enum Statement {
  ADD_JOB(
      """
      INSERT INTO jobs (id, user_name, queue, state, submitted_at, name, definition)
      VALUES (?, ?, ?, 'waiting', ?, ?, ?)"""),
  UPDATE_JOB("UPDATE jobs SET queue = ?, name = ?, definition = ? WHERE id = ?"),
  SET_JOB_STATE("UPDATE jobs SET state = ? WHERE id = ? AND state <> ?"),
  SAVE_JOB(
      """
      INSERT INTO live_jobs (job, clock, waited, waiting_since, ready_since, progress)
      VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT (job) DO UPDATE SET clock = excluded.clock, waited = excluded.waited,
        waiting_since = excluded.waiting_since, ready_since = excluded.ready_since,
        progress = excluded.progress"""),
  SAVE_TASK(
      """
      INSERT INTO live_tasks (job, task, progress) VALUES (?, ?, ?)
      ON CONFLICT (job, task) DO UPDATE SET progress = excluded.progress"""),
  CLEAR_TASK("DELETE FROM live_tasks WHERE job = ? AND task = ?"),
  SAVE_UNSUCCESSFUL(
      """
      INSERT INTO live_unsuccessful (job, block, positions) VALUES (?, ?, ?)
      ON CONFLICT (job, block) DO UPDATE SET positions = excluded.positions"""),
  CLEAR_UNSUCCESSFUL("DELETE FROM live_unsuccessful WHERE job = ?"),
  /** A step may end after its job has, and that may have been pruned. */
  SAVE_STEP(
      """
      INSERT INTO steps (sequence, id, job, content)
      SELECT (SELECT coalesce(max(sequence), 0) + 1 FROM steps), ?, id, ? FROM jobs WHERE id = ?
      ON CONFLICT (id) DO UPDATE SET content = excluded.content"""),
  END_JOB("UPDATE jobs SET state = ?, ended_at = ?, ending = ? WHERE id = ?"),
  /** One on a job that had ended did nothing. */
  ADD_ACTION(
      """
      INSERT INTO job_actions (sequence, job, acted_at, kind, tasks, terms)
      SELECT (SELECT coalesce(max(sequence), 0) + 1 FROM job_actions), id, ?, ?, ?, ?
      FROM jobs WHERE id = ? AND (ended_at IS NULL OR ended_at >= ?)"""),
  CLEAR_JOB("DELETE FROM live_jobs WHERE job = ?"),
  CLEAR_TASKS("DELETE FROM live_tasks WHERE job = ?"),
  ADD_ATTEMPT(
      """
      INSERT INTO attempts
        (sequence, user_name, queue, node, resources, devices, started_at, job, task, number, epoch)
      VALUES
        ((SELECT coalesce(max(sequence), 0) + 1 FROM attempts), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""),
  SET_WORKDIR("UPDATE attempts SET workdir = ?" + Statement.ONE_ATTEMPT),
  SET_POD("UPDATE attempts SET pod = ?" + Statement.ONE_ATTEMPT),
  STOP_ATTEMPT("UPDATE attempts SET stop = ?, stopped_at = ?" + Statement.ONE_ATTEMPT),
  END_ATTEMPT(
      """
      UPDATE attempts
      SET ended_at = ?, termination = ?, outcome = ?, cpu_seconds = ?, peak_memory = ?,
        counted_at = ?, span = ?, freed_at = coalesce(?, freed_at), workdir = coalesce(?, workdir),
        silent = ?"""
          + Statement.ONE_ATTEMPT),
  JUDGE_ATTEMPT("UPDATE attempts SET blame = ?, verdict = ?" + Statement.ONE_ATTEMPT),
  FREE_ATTEMPT("UPDATE attempts SET freed_at = ?" + Statement.ONE_ATTEMPT),
  SET_SILENT("UPDATE attempts SET silent = ?" + Statement.ONE_ATTEMPT),
  SAVE_USE_SAMPLES(
      """
      INSERT INTO use_samples (first_age, content, job, task, number, epoch) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT (job, task, number, epoch, first_age) DO UPDATE SET content = excluded.content"""),
  COUNT_END(
      """
      INSERT INTO attempt_ends AS old (job, termination, node, attempts, latest_at, message, for_job)
      VALUES (?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (job, termination, node)
      DO UPDATE SET attempts = old.attempts + excluded.attempts,
        latest_at = excluded.latest_at, message = excluded.message, for_job = excluded.for_job"""),
  VOID_FORECAST("DELETE FROM forecasts WHERE job = ? AND started_at IS NULL"),
  SETTLE_FORECAST("UPDATE forecasts SET started_at = ? WHERE job = ? AND started_at IS NULL"),
  /** The job may have started meanwhile. SQLite uses the index only with 0 added to both sides. */
  ADD_FORECAST(
      """
      INSERT INTO forecasts (job, user_name, queue, estimated_start, start_by_limits, started_at)
      SELECT id, user_name, queue, ?, ?, (
        SELECT min(started_at) FROM attempts
        WHERE job + 0 = id + 0 AND sequence + 0 > coalesce((
          SELECT sequence FROM attempts WHERE job + 0 = id + 0 AND started_at <= ?
          ORDER BY sequence + 0 DESC LIMIT 1), 0))
      FROM jobs WHERE id = ?
      ON CONFLICT (job) DO NOTHING"""),
  ADD_RECEIPT(
      """
      INSERT INTO receipts
        (attempt, of_user, of_queue, issued_at, for_job, for_user, for_queue, rule, ran_millis, lost)
      SELECT sequence, user_name, queue, ?, ?, ?, ?, ?, ?, ? FROM attempts"""
          + Statement.ONE_ATTEMPT),
  SAVE_CLOCK(
      """
      INSERT INTO wait_clocks
        (id, queue, user_name, reason, jobs, totals, counted_to, since, shared, shared_then)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET queue = excluded.queue, user_name = excluded.user_name,
        reason = excluded.reason, jobs = excluded.jobs, totals = excluded.totals,
        counted_to = excluded.counted_to, since = excluded.since,
        shared = excluded.shared, shared_then = excluded.shared_then"""),
  CLEAR_CLOCK("DELETE FROM wait_clocks WHERE id = ?"),
  SAVE_SHARED_CLOCK(
      """
      INSERT INTO shared_clocks (id, reason, content) VALUES (?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET reason = excluded.reason, content = excluded.content"""),
  CLEAR_SHARED_CLOCK("DELETE FROM shared_clocks WHERE id = ?"),
  BEGIN_WAITS(
      """
      INSERT INTO wait_counts (queue, user_name, reason, changed_at, jobs, millis)
      VALUES (?, ?, ?, 0, 0, 0) ON CONFLICT DO NOTHING"""),
  /** A change from before the latest, as after a step of the clock, counts as part of that one. */
  COUNT_WAITS(
      """
      INSERT INTO wait_counts (queue, user_name, reason, changed_at, jobs, millis)
      SELECT queue, user_name, reason, moment, jobs + ?, millis + jobs * (moment - changed_at)
      FROM (
        SELECT *, CASE WHEN changed_at < ? THEN ? ELSE changed_at END AS moment FROM wait_counts
        WHERE queue = ? AND user_name = ? AND reason = ?
        ORDER BY changed_at DESC LIMIT 1) AS latest
      WHERE true
      ON CONFLICT (queue, user_name, reason, changed_at) DO UPDATE SET jobs = excluded.jobs"""),
  FORGET_USE("DELETE FROM past_use WHERE queue = ? AND user_name = ?"),
  SAVE_USE(
      """
      INSERT INTO past_use (queue, user_name, share, counted_to) VALUES (?, ?, ?, ?)
      ON CONFLICT (queue, user_name)
      DO UPDATE SET share = excluded.share, counted_to = excluded.counted_to"""),
  SAVE_HOURLY_USE(
      """
      INSERT INTO hourly_use (queue, user_name, hour, share, counted_to) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (queue, user_name, hour)
      DO UPDATE SET share = excluded.share, counted_to = excluded.counted_to"""),
  REMOVE_NODE("DELETE FROM nodes WHERE name = ?"),
  SAVE_NODE(
      """
      INSERT INTO nodes (name, node) VALUES (?, ?)
      ON CONFLICT (name) DO UPDATE SET node = excluded.node"""),
  ADD_NODE_CHANGE(
      """
      INSERT INTO node_changes (sequence, name, changed_at, node)
      VALUES ((SELECT coalesce(max(sequence), 0) + 1 FROM node_changes), ?, ?, ?)"""),
  SAVE_SPENDING(
      """
      INSERT INTO spending (queue, user_name, per, content) VALUES (?, ?, ?, ?)
      ON CONFLICT (queue, user_name, per) DO UPDATE SET content = excluded.content"""),
  SAVE_HOURLY_SPENDING(
      """
      INSERT INTO hourly_spending (queue, user_name, per, hour, saved_at, content)
      VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (queue, user_name, per, hour)
      DO UPDATE SET saved_at = excluded.saved_at, content = excluded.content"""),
  SAVE_ATTESTATION(
      """
      INSERT INTO attestations (user_name, source, content) VALUES (?, ?, ?)
      ON CONFLICT (user_name, source) DO UPDATE SET content = excluded.content"""),
  SAVE_WINDOW(
      """
      INSERT INTO node_windows (id, ends_at, content) VALUES (?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET ends_at = excluded.ends_at, content = excluded.content"""),
  UNBIND_NODE("DELETE FROM node_identities WHERE name = ?"),
  BIND_NODE(
      """
      INSERT INTO node_identities (name, hash) VALUES (?, ?)
      ON CONFLICT (name) DO UPDATE SET hash = excluded.hash"""),
  FORGET_LOADS(
      "DELETE FROM loads WHERE sampled_at < (SELECT max(sampled_at) FROM loads WHERE sampled_at < ?)"),
  SAVE_LOAD(
      """
      INSERT INTO loads (sampled_at, content) VALUES (?, ?)
      ON CONFLICT (sampled_at) DO UPDATE SET content = excluded.content"""),
  ADD_INHERITANCE("INSERT INTO inheritances (id, content) VALUES (?, ?)"),
  ADD_VARIABLE("INSERT INTO inherited_variables (id, content) VALUES (?, ?)"),
  DELETE_INHERITANCE("DELETE FROM inheritances WHERE id = ?"),
  DELETE_VARIABLE("DELETE FROM inherited_variables WHERE id = ?"),
  ADD_CHANGE(
"""
INSERT INTO changes (sequence, changed_at, content)
VALUES ((SELECT coalesce(max(sequence), 0) + 1 FROM changes), ?, ?)"""),
  SETTLE("UPDATE cluster SET whereabouts = ?"),
  SET_CLOCK("UPDATE cluster SET clock = ?"),
  PROMISE("UPDATE cluster SET promised_millis = ?"),
  ADD_CONFIG("INSERT INTO configs (version, applied_at, applied_by, content) VALUES (?, ?, ?, ?)"),
  SAVE_TOKEN(
      """
      INSERT INTO tokens (id, hash, user_name, role, created_at, expires_at, parent, origin)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET hash = excluded.hash, user_name = excluded.user_name,
        role = excluded.role, created_at = excluded.created_at"""),
  QUEUE_NOTICE(
      """
      INSERT INTO notices (job, kind, destination, queued_at, content) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO NOTHING"""),
  SETTLE_NOTICE("UPDATE notices SET content = NULL WHERE job = ? AND kind = ? AND destination = ?"),
  REVOKE_TOKEN("DELETE FROM tokens WHERE id = ?"),
  ADD_SUBMISSION(
      """
      INSERT INTO submissions (user_name, idempotency_key, digest, jobs, submitted_at)
      VALUES (?, ?, ?, ?, coalesce((SELECT submitted_at FROM jobs WHERE id = ?), 0))""");

  private static final String ONE_ATTEMPT =
      " WHERE job = ? AND task = ? AND number = ? AND epoch = ?";

  private final String sql;

  Statement(String sql) {
    this.sql = sql;
  }

  String sql() {
    return sql;
  }
}
