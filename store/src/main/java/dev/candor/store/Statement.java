package dev.candor.store;

/** The statements of a commit, in the order in which they run. */
enum Statement {
  ADD_JOB(
      """
      INSERT INTO jobs (id, user_name, queue, state, submitted_at, definition)
      VALUES (?, ?, ?, 'waiting', ?, ?)"""),
  UPDATE_JOB("UPDATE jobs SET queue = ?, definition = ? WHERE id = ?"),
  SET_JOB_STATE("UPDATE jobs SET state = ? WHERE id = ? AND state <> ?"),
  SAVE_JOB(
      """
      INSERT INTO live_jobs (job, progress) VALUES (?, ?)
      ON CONFLICT (job) DO UPDATE SET progress = excluded.progress"""),
  SAVE_TASK(
      """
      INSERT INTO live_tasks (job, task, progress) VALUES (?, ?, ?)
      ON CONFLICT (job, task) DO UPDATE SET progress = excluded.progress"""),
  CLEAR_TASK("DELETE FROM live_tasks WHERE job = ? AND task = ?"),
  END_JOB("UPDATE jobs SET state = ?, ended_at = ?, ending = ? WHERE id = ?"),
  CLEAR_JOB("DELETE FROM live_jobs WHERE job = ?"),
  CLEAR_TASKS("DELETE FROM live_tasks WHERE job = ?"),
  ADD_ATTEMPT(
      """
      INSERT INTO attempts
        (sequence, node, resources, devices, started_at, job, task, number, epoch)
      VALUES ((SELECT coalesce(max(sequence), 0) + 1 FROM attempts), ?, ?, ?, ?, ?, ?, ?, ?)"""),
  SET_WORKDIR("UPDATE attempts SET workdir = ?" + Statement.ONE_ATTEMPT),
  STOP_ATTEMPT("UPDATE attempts SET stop = ?" + Statement.ONE_ATTEMPT),
  END_ATTEMPT(
      "UPDATE attempts SET ended_at = ?, termination = ?, outcome = ?" + Statement.ONE_ATTEMPT),
  ADD_RECEIPT(
      """
      INSERT INTO receipts
        (attempt, issued_at, user_name, queue, for_job, for_user, for_queue, rule, ran_millis, lost)
      SELECT sequence, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM attempts"""
          + Statement.ONE_ATTEMPT),
  SAVE_CLOCK(
      """
      INSERT INTO wait_clocks (id, clock) VALUES (?, ?)
      ON CONFLICT (id) DO UPDATE SET clock = excluded.clock"""),
  CLEAR_CLOCK("DELETE FROM wait_clocks WHERE id = ?"),
  SAVE_USE(
      """
      INSERT INTO past_use (queue, user_name, share, counted_to) VALUES (?, ?, ?, ?)
      ON CONFLICT (queue, user_name)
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
  BIND_NODE(
      """
      INSERT INTO node_identities (name, hash) VALUES (?, ?)
      ON CONFLICT (name) DO UPDATE SET hash = excluded.hash"""),
  ADD_CONFIG("INSERT INTO configs (version, applied_at, applied_by, content) VALUES (?, ?, ?, ?)"),
  SAVE_TOKEN(
      """
      INSERT INTO tokens (id, hash, user_name, role, created_at) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET hash = excluded.hash, user_name = excluded.user_name,
        role = excluded.role, created_at = excluded.created_at"""),
  REVOKE_TOKEN("DELETE FROM tokens WHERE id = ?"),
  ADD_SUBMISSION(
      "INSERT INTO submissions (user_name, idempotency_key, digest, jobs) VALUES (?, ?, ?, ?)");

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
