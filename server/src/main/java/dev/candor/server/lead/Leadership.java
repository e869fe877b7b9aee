package dev.candor.server.lead;

import static java.util.Objects.requireNonNull;

import dev.candor.model.text.Durations;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Leader;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every decision on when to lead, serve and step down. It has no thread or clock of its own.
 *
 * <p>The epoch check of each commit keeps a deposed leader from writing. This class keeps it from
 * answering out of its memory: it is <em>certain</em> only while its lease runs, by a steady clock
 * that was read before the lease was asked for, and once a commit since the last gap in the lease
 * has proved that nobody else has led.
 */
public final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
  private static final long RENEW_MILLIS = 500;
  private static final long WATCH_MILLIS = 200;

  /** For the drift between our clock and the database's. */
  private static final long MARGIN_MILLIS = 100;

  private static final long SHORTEST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  /** Hosts that mean whichever machine uses them. A name is not looked up, since that may hang. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[[0:]+1?]");

  private final Store store;
  private final @Nullable String address;
  private final ClusterClock clock;
  private final Outage outage = new Outage();
  private final Watchdog watchdog;

  /** Held across a call to the store, so that answers arrive in order. */
  private final Object asking = new Object();

  private @Nullable Leader leader;
  private long leaseEnd;

  /** Why the last question about the lease got no answer. */
  private @Nullable StoreFailure unanswered;

  /** Counts the unbroken stretches for which the lease was ours. */
  private long stretch;

  private long provedStretch = -1;

  /** What ended the last term, until another has begun. */
  private @Nullable Throwable failure;

  private long pause;
  private long pauseEnd = Long.MIN_VALUE;

  /**
   * Knows nothing until it has been told to {@link #ask}.
   *
   * @param address where the other servers reach this one; null if the store is its alone
   */
  public Leadership(Store store, @Nullable String address, ClusterClock clock) {
    this.store = store;
    this.address = address;
    this.clock = clock;
    this.watchdog = new Watchdog(clock::steadyMillis);
  }

  /** For the deciding thread, around each turn. */
  public Watchdog watchdog() {
    return watchdog;
  }

  /** Whether other servers may use the store, so that there is a lease to keep. */
  public boolean isShared() {
    return address != null;
  }

  /** Takes or renews the lease, or learns who has it. Returns the milliseconds until next time. */
  public long ask() {
    if (address == null) {
      return Long.MAX_VALUE;
    }
    synchronized (asking) {
      long asked = clock.steadyMillis();
      try {
        answered(watchdog.hangs() || makesWay() ? resignAndLook() : store.lead(address), asked);
      } catch (StoreFailure silence) {
        noAnswer(silence);
      }
    }
    return holdsLease() ? RENEW_MILLIS : WATCH_MILLIS;
  }

  /** The first question, at which an operator is still there to hear of a wrong password. */
  public void begin() {
    if (address != null) {
      long asked = clock.steadyMillis();
      try {
        answered(store.lead(address), asked);
      } catch (StoreFailure silence) {
        if (!waitsOut(silence)) {
          throw silence;
        }
        noAnswer(silence);
      }
    }
  }

  /** Whether a server that meets this as it starts should start all the same. */
  public boolean waitsOut(StoreFailure met) {
    return isShared() && met.kind() != StoreFailure.Kind.REFUSED;
  }

  /** A server that keeps failing for a cause of its own lets another try between its attempts. */
  private synchronized boolean makesWay() {
    boolean ownCause =
        !(failure instanceof StoreFailure cause
            && cause.kind() != StoreFailure.Kind.BUG
            && waitsOut(cause));
    return failure != null && ownCause && pause > 2 * WATCH_MILLIS && millisOfPause() > 0;
  }

  private @Nullable Leader resignAndLook() {
    store.resign();
    return store.leader().orElse(null);
  }

  private synchronized void answered(@Nullable Leader answer, long asked) {
    if (answer != null && answer.self() && !holdsLease()) {
      stretch++;
    }
    if (answer != null) {
      logChange(answer);
      clock.heardDatabase(answer.at(), asked);
      leaseEnd = asked + answer.remaining().toMillis() - MARGIN_MILLIS;
    }
    leader = answer;
    unanswered = null;
    if (answer != null && !answer.self()) {
      failure = null;
      outage.well(asked);
    }
  }

  private void logChange(Leader answer) {
    boolean led = leader != null && leader.self();
    if (answer.self()) {
      if (!led) {
        LOG.info("this server leads");
      }
    } else if (led) {
      LOG.warn("the lease ran out and {} has taken it; this server stands by", answer.address());
    } else if (leader == null || !leader.address().equals(answer.address())) {
      LOG.info("this server stands by, and {} leads", answer.address());
    }
  }

  private synchronized void noAnswer(StoreFailure silence) {
    unanswered = silence;
    outage.failed(silence);
  }

  private synchronized boolean holdsLease() {
    return address == null || (leader != null && leader.self() && leaseRuns());
  }

  private boolean leaseRuns() {
    return clock.steadyMillis() < leaseEnd;
  }

  /** What is left of the pause that follows a failure. */
  public synchronized long millisOfPause() {
    long now = clock.steadyMillis();
    return pauseEnd > now ? pauseEnd - now : 0;
  }

  public synchronized boolean mayLoad() {
    return holdsLease() && unanswered == null && millisOfPause() == 0;
  }

  /** A lease that has merely run out, as in a long pause, may yet be renewed with nothing lost. */
  public synchronized boolean mustStepDown() {
    return !holdsLease() && (unanswered != null || leader == null || !leader.self());
  }

  /** Whether no other server can have led since this one loaded. */
  public synchronized boolean isCertain() {
    return provedStretch == stretch && holdsLease() && !watchdog.hangs();
  }

  /**
   * To be called after each turn. If there is doubt, the turn must be committed even if it changes
   * nothing, for the sake of the epoch check, and the result run before its other effects.
   */
  public synchronized Optional<Runnable> doubt() {
    if (isCertain()) {
      if (unanswered == null) {
        outage.well(clock.steadyMillis());
      }
      return Optional.empty();
    }
    long proved = stretch;
    return Optional.of(() -> proved(proved));
  }

  private synchronized void proved(long proved) {
    provedStretch = proved;
    failure = null;
  }

  /** Whether {@link #doubt} should be called now and then, to note that an outage has ended. */
  public synchronized boolean isRecovering() {
    return !outage.isOver();
  }

  /**
   * The server has dropped its memory, or could not load it.
   *
   * @param cause null if it did so because of {@link #mustStepDown}
   */
  public void steppedDown(@Nullable Throwable cause) {
    pause(cause);
    ask(); // The commit of a deposed leader fails in many ways, and none of them is an outage.
    synchronized (this) {
      boolean fenced = cause instanceof StoreFailure met && met.kind() == StoreFailure.Kind.FENCED;
      if (failure != null && !fenced) {
        outage.failed(failure);
      }
    }
  }

  private synchronized void pause(@Nullable Throwable cause) {
    provedStretch = -1;
    failure = cause;
    pause =
        outage.isOver()
            ? SHORTEST_PAUSE_MILLIS
            : Math.clamp(2 * pause, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
    pauseEnd = clock.steadyMillis() + pause;
  }

  public synchronized Duty duty() {
    if (isCertain()) {
      return new Duty.Serve();
    }
    if (leader != null && !leader.self() && (unanswered == null || leaseRuns())) {
      return leader.address().equals(address)
          ? new Duty.Refuse(
              "the lease is held under this server's own address, by an earlier run or by a"
                  + " server that needs another --advertise")
          : passOn(URI.create(leader.address()), URI.create(requireNonNull(address)));
    }
    if (watchdog.hangs()) {
      return new Duty.Refuse(
          "this server's deciding thread has hung for over "
              + Durations.format(Watchdog.LONGEST_TURN_MILLIS));
    }
    Throwable cause = unanswered == null ? failure : unanswered;
    if (cause != null) {
      return Duty.Refuse.after(cause);
    }
    return new Duty.Refuse(
        holdsLease()
            ? "this server is taking the lead, and loading the cluster"
            : "this server does not know at present who leads");
  }

  /** Callers' tokens go along, so the way must be as safe as the one by which they came. */
  private static Duty passOn(URI leader, URI own) {
    if (isLoopback(leader) && !isLoopback(own)) {
      return new Duty.Refuse(
          "the leader has a loopback address, and needs an --advertise that other machines reach");
    }
    if ("https".equals(own.getScheme()) && !"https".equals(leader.getScheme())) {
      return new Duty.Refuse(
          "this server passes no token on without TLS, so the leader needs an https --advertise");
    }
    return new Duty.PassOn(leader);
  }

  private static boolean isLoopback(URI server) {
    return LOOPBACK.matcher(String.valueOf(server.getHost())).matches();
  }

  /** Lets a standby take over at once. It comes after the last commit and the last question. */
  public void resign() {
    if (isShared() && holdsLease()) {
      try {
        store.resign();
      } catch (StoreFailure _) {
        // The lease runs out by itself.
      }
    }
  }
}
