package dev.candor.federation.store;

import dev.candor.model.api.ClusterState;
import dev.candor.model.api.PolicyView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.store.StoredToken;
import dev.candor.store.commit.Loader;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.PostgresTables;
import dev.candor.store.queries.ChangeQueries;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** A federation's store in PostgreSQL. */
final class SqlFederationStore implements FederationStore {
  /** What Flyway records for each file in {@code migrations}, in order. */
  private static final List<Integer> CHECKSUMS =
      List.of(-1946102049, -283125988, -370950717, -1567759117);

  private final PostgresTables tables;

  SqlFederationStore(PostgresAddress address, int connections) {
    tables =
        new PostgresTables(
            address,
            "candor_federation",
            "dev/candor/federation/migrations",
            CHECKSUMS,
            connections);
  }

  @Override
  public MemberCluster register(Heartbeat heartbeat, String credential) {
    return tables.inTransaction(handle -> new MemberRows(handle).register(heartbeat, credential));
  }

  @Override
  public Optional<MemberCluster> heartbeat(Heartbeat heartbeat) {
    return tables.use(handle -> new MemberRows(handle).heartbeat(heartbeat));
  }

  @Override
  public List<MemberCluster> members() {
    return tables.use(handle -> new MemberRows(handle).all());
  }

  @Override
  public MemberCluster setStanding(String name, ClusterState standing) {
    return tables.use(handle -> new MemberRows(handle).setStanding(name, standing));
  }

  @Override
  public List<PolicyView> policies() {
    return tables.use(
        handle ->
            handle
                .select("SELECT policy FROM policies ORDER BY queue")
                .map((row, _) -> Rows.json(row, "policy", PolicyView.class))
                .list());
  }

  @Override
  public void savePolicy(PolicyView policy) {
    change(
        "INSERT INTO policies (queue, policy) VALUES (?, ?) ON CONFLICT (queue) DO UPDATE SET policy = excluded.policy",
        Objects.toString(policy.queue(), ""),
        Rows.json(policy));
  }

  @Override
  public boolean removePolicy(@Nullable String queue) {
    return change("DELETE FROM policies WHERE queue = ?", Objects.toString(queue, "")) > 0;
  }

  @Override
  public Optional<StoredToken> token(String hash) {
    return tables
        .use(handle -> tokensOf(handle.select("SELECT * FROM tokens WHERE hash = ?", hash)))
        .stream()
        .findFirst();
  }

  @Override
  public List<StoredToken> tokens() {
    return tables.use(
        handle -> tokensOf(handle.select("SELECT * FROM tokens ORDER BY created_at, id")));
  }

  private static List<StoredToken> tokensOf(Query query) {
    return query.map((row, _) -> Loader.token(row)).list();
  }

  @Override
  public boolean hasToken(String id) {
    return !tables
        .use(handle -> tokensOf(handle.select("SELECT * FROM tokens WHERE id = ?", id)))
        .isEmpty();
  }

  @Override
  public void saveToken(StoredToken token, boolean replace) {
    tables.inTransaction(
        handle -> {
          if (replace) {
            handle.execute(
                "DELETE FROM tokens WHERE id = ? AND hash <> ?", token.id(), token.hash());
          }
          return handle.execute(
              """
              INSERT INTO tokens (id, hash, user_name, role, created_at, expires_at, parent, origin)
              VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
              token.id(),
              token.hash(),
              token.user(),
              token.role().code(),
              token.createdAt(),
              token.expiresAt(),
              token.parent(),
              token.origin() == null ? null : Rows.json(token.origin()));
        });
  }

  @Override
  public boolean revokeToken(String id) {
    return change("DELETE FROM tokens WHERE id = ?", id) > 0;
  }

  @Override
  public Optional<Home> homeByKey(String user, String key) {
    return tables.use(handle -> new HomeRows(handle).byKey(user, key));
  }

  @Override
  public Optional<Home> home(String ticket) {
    return tables.use(handle -> new HomeRows(handle).byTicket(ticket));
  }

  @Override
  public boolean addHome(Home home) {
    return tables.inTransaction(handle -> new HomeRows(handle).add(home));
  }

  @Override
  public boolean beginForward(String ticket) {
    return tables.use(handle -> new HomeRows(handle).beginForward(ticket));
  }

  @Override
  public void voidForward(String ticket) {
    forgetting(handle -> new HomeRows(handle).voidForward(ticket));
  }

  @Override
  public void confirmHome(String ticket, List<Long> jobs) {
    tables.inTransaction(
        handle -> new HomeRows(handle).confirm(ticket, jobs).map(new JobRows(handle)::add));
  }

  @Override
  public Map<String, String> unconfirmedHomes(String cluster, int limit) {
    return tables.use(handle -> new HomeRows(handle).unconfirmed(cluster, limit));
  }

  @Override
  public void missHomes(Collection<String> tickets) {
    tables.use(handle -> new HomeRows(handle).miss(tickets));
  }

  @Override
  public Optional<RoutedJob> job(JobId id) {
    return tables.use(handle -> new JobRows(handle).find(id));
  }

  @Override
  public long lastJob(String cluster) {
    return tables.use(handle -> new JobRows(handle).last(cluster));
  }

  @Override
  public List<Long> liveJobs(String cluster, long after, int limit) {
    return tables.use(handle -> new JobRows(handle).live(cluster, after, limit));
  }

  @Override
  public Map<Long, JobId> movedJobs(String cluster) {
    return tables.use(handle -> new JobRows(handle).moved(cluster));
  }

  @Override
  public void endJobs(String cluster, Map<Long, JobState> states, List<Long> forgotten) {
    forgetting(handle -> new JobRows(handle).end(cluster, states, forgotten));
  }

  @Override
  public List<Unfinished> unfinishedHomes(String cluster) {
    return tables.use(handle -> new JobRows(handle).unfinished(cluster));
  }

  @Override
  public boolean pruneHomes(String cluster, Instant before) {
    return forgetting(handle -> new HomeRows(handle).prune(cluster, before));
  }

  /** One transaction, which may leave an inheritance that no home has. */
  private <T> T forgetting(Function<Handle, T> work) {
    return tables.inTransaction(
        handle -> {
          T result = work.apply(handle);
          new InheritanceRows(handle).deleteUnused();
          return result;
        });
  }

  private int change(String sql, Object... values) {
    return tables.use(handle -> handle.execute(sql, values));
  }

  @Override
  public void close() {
    tables.close();
  }

  @Override
  public void addChange(ChangeView change) {
    change("INSERT INTO changes (content) VALUES (?)", Rows.json(change));
  }

  @Override
  public List<Map.Entry<Long, ChangeView>> changes(long before, int limit) {
    return tables.use(handle -> ChangeQueries.before(handle, before, limit));
  }
}
