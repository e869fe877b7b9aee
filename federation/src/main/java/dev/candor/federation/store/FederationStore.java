package dev.candor.federation.store;

import dev.candor.model.api.ClusterState;
import dev.candor.model.api.PolicyView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.store.StoredToken;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.sql.TimedCalls;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a federation remembers. Every method may throw {@link StoreFailure}. */
public interface FederationStore extends AutoCloseable {
  /**
   * Nothing is read or written until its first call. The tables are in the schema {@code
   * candor_federation}.
   */
  static FederationStore open(PostgresAddress address, int connections, MeterRegistry registry) {
    return TimedCalls.wrap(
        FederationStore.class,
        new SqlFederationStore(address, connections),
        "federation",
        registry);
  }

  /**
   * Adds the cluster, or renews its credential unless it has left. It changes nothing if the name
   * is another cluster's, or the cluster has another name.
   *
   * @return the member that has this identity, or else the one that has this name
   */
  MemberCluster register(Heartbeat heartbeat, String credential);

  /** Empty unless the cluster is registered under this name. */
  Optional<MemberCluster> heartbeat(Heartbeat heartbeat);

  /** By name, with those that have left. */
  List<MemberCluster> members();

  /** Drains a member, resumes it, or has it leave. */
  MemberCluster setStanding(String name, ClusterState standing);

  /** By queue. */
  List<PolicyView> policies();

  void savePolicy(PolicyView policy);

  /** Whether the queue had one. */
  boolean removePolicy(@Nullable String queue);

  Optional<StoredToken> token(String hash);

  /** Oldest first. */
  List<StoredToken> tokens();

  boolean hasToken(String id);

  /** One with the same id is replaced only if {@code replace} says so. */
  void saveToken(StoredToken token, boolean replace);

  /** Whether there was one. */
  boolean revokeToken(String id);

  void addChange(ChangeView change);

  /** Who changed what before this sequence number, the newest first. */
  List<Map.Entry<Long, ChangeView>> changes(long before, int limit);

  Optional<Home> homeByKey(String user, String key);

  Optional<Home> home(String ticket);

  /** Records it, with one forward under way. False if the sender's key has a home already. */
  boolean addHome(Home home);

  /** Counts a further forward before it begins. False if the home is gone, or has its jobs. */
  boolean beginForward(String ticket);

  /** One forward has certainly done nothing. If that holds of them all, the home is deleted. */
  void voidForward(String ticket);

  /** The cluster has the file's jobs, under these numbers. A repeat changes nothing. */
  void confirmHome(String ticket, List<Long> jobs);

  /** Homes whose forward has had its time, and not been confirmed: the user for each ticket. */
  Map<String, String> unconfirmedHomes(String cluster, int limit);

  /** The cluster has looked for these in vain. Those sent long ago are not offered to it again. */
  void missHomes(Collection<String> tickets);

  Optional<RoutedJob> job(JobId id);

  /** The highest number of the cluster's that a router has given out, or 0. */
  long lastJob(String cluster);

  /** The numbers past {@code after} of the jobs whose end is not recorded, in order. */
  List<Long> liveJobs(String cluster, long after, int limit);

  /** The jobs that were moved off a cluster, and have not ended there: the new id by number. */
  Map<Long, JobId> movedJobs(String cluster);

  /** Records that these have ended, and that the cluster no longer knows those. */
  void endJobs(String cluster, Map<Long, JobState> states, List<Long> forgotten);

  /** In order of submission, and so each after all that it depends on. */
  List<Unfinished> unfinishedHomes(String cluster);

  /**
   * Deletes some of the homes from before a moment that have no live job, and none that was moved
   * to a home that is still kept. True if more may be left.
   */
  boolean pruneHomes(String cluster, Instant before);

  @Override
  void close();
}
