package dev.candor.server.loop;

import dev.candor.model.api.ConfigView;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Message;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.backlog.BacklogLimits;
import dev.candor.server.backlog.Inheritances;
import dev.candor.server.notices.Destinations;
import dev.candor.server.notices.Notifier;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the deciding thread holds in memory, from one load to the next failure. It has no
 * thread, clock or I/O of its own: requests and the time go in, and a {@link Batch} comes out.
 */
public final class LeaderState {
  /** Bounds how much of a job's wait a crash moves to {@code scheduler_down}. */
  private static final long ALIVE_INTERVAL_MILLIS = 1_000;

  /** Bounds what an attempt's duration loses if no clock can tell how long the server was away. */
  private static final long RUNNING_INTERVAL_MILLIS = 60_000;

  private final String id;
  private final Scheduler scheduler;
  private final AgentRegistry agents;
  private final Inheritances inheritances;
  private final AdminRights adminRights;
  private final BacklogLimits backlog;
  private final Notifier notifier;
  private final Orchestrator.@Nullable Mirror mirror;
  private final List<Write> writes = new ArrayList<>();
  private ConfigView config;
  private long committedAt;
  private boolean anyJobWaits;

  /** The steady clock never jumps, and measures how long nodes have been silent. */
  public LeaderState(Loaded loaded, long now, LongSupplier steadyMillis) {
    this(loaded, now, steadyMillis, null, null, Destinations.NONE);
  }

  LeaderState(
      Loaded loaded,
      long now,
      LongSupplier steadyMillis,
      @Nullable Orchestrator orchestrator,
      @Nullable String whereabouts,
      Destinations destinations) {
    id = loaded.cluster();
    scheduler = new Scheduler(loaded.state(), loaded.epoch(), now);
    inheritances = new Inheritances(loaded, writes::add);
    backlog = new BacklogLimits(loaded.state(), inheritances, Runtime.getRuntime().maxMemory());
    adminRights = new AdminRights(loaded.tokens(), scheduler, writes::add);
    agents =
        new AgentRegistry(
            loaded, scheduler, writes::add, steadyMillis, orchestrator != null, whereabouts, now);
    mirror = orchestrator == null ? null : orchestrator.mirror(loaded, scheduler, writes::add);
    notifier = new Notifier(destinations, loaded, scheduler, writes::add, now);
    config = loaded.config();
    loaded.damaged().forEach(scheduler::setAside);
  }

  /** One turn, at the clock's time, with what the clock has to store. */
  public Batch decide(List<Request<?>> requests, ClusterClock clock) {
    long now = clock.millis();
    clock.takeUnsaved().ifPresent(writes::add);
    scheduler.setClockOffset(clock.offset());
    return decide(requests, now);
  }

  /** One turn: every request, then one pass. */
  Batch decide(List<Request<?>> requests, long now) {
    agents.advance(now);
    List<Function<Inspector, Runnable>> replies = new ArrayList<>();
    requests.forEach(request -> replies.add(request.apply(this, now)));
    adminRights.review(now);
    agents.loseSilentNodes(now);
    if (mirror != null) {
      mirror.before(now);
    }

    List<Event> events = List.copyOf(scheduler.pass(now));
    Inspector inspector = scheduler.inspect(now);
    List<Runnable> effects = new ArrayList<>(agents.orders(events, inspector, inheritances, now));
    notifier.follow(events, inspector, now);
    backlog.release(events);
    inheritances.release(events);
    if (mirror != null) {
      effects.addAll(mirror.after(events, now));
    }
    replies.forEach(reply -> effects.add(reply.apply(inspector)));

    anyJobWaits = inspector.anyJobWaits();
    boolean needsCommit =
        agents.takeNeedForProof()
            || !events.isEmpty()
            || !writes.isEmpty()
            || now - committedAt >= aliveInterval();
    if (needsCommit) {
      committedAt = now;
    }
    Batch batch = new Batch(now, events, List.copyOf(writes), needsCommit, effects, requests);
    writes.clear();
    return batch;
  }

  private long aliveInterval() {
    if (anyJobWaits) {
      return ALIVE_INTERVAL_MILLIS;
    }
    return agents.attempts().any() ? RUNNING_INTERVAL_MILLIS : Long.MAX_VALUE;
  }

  /** When the next turn is due if no request comes first. */
  public OptionalLong nextTurn() {
    OptionalLong alive =
        anyJobWaits ? OptionalLong.of(committedAt + ALIVE_INTERVAL_MILLIS) : OptionalLong.empty();
    OptionalLong mirrored = mirror == null ? OptionalLong.empty() : mirror.nextTurn();
    return Stream.of(
            scheduler.nextPass(), agents.nextCheck(), alive, mirrored, notifier.nextAlarm())
        .flatMapToLong(OptionalLong::stream)
        .min();
  }

  ConfigView configure(String text, Config parsed, String by, long now) {
    if (!text.equals(config.text())) {
      scheduler.configure(parsed, now);
      agents.setTimeout(parsed.nodeTimeout());
      config = new ConfigView(config.version() + 1, Instant.ofEpochMilli(now), by, text);
      write(new Write.ConfigApplied(config, parsed));
      note(now, by, ChangeView.Subject.CONFIGURATION, config.version(), "applied");
    }
    return config;
  }

  void write(Write write) {
    writes.add(write);
    adminRights.observe(write);
  }

  void note(long now, String by, ChangeView.Subject subject, Object name, String action) {
    write(new Write.Changed(ChangeView.of(now, by, subject, name, action)));
  }

  void removeNode(String node, String by, long now) {
    if (mirror != null) {
      mirror.giveUp(node, by, now);
    }
    agents.remove(node, by, now);
  }

  /** A broken stream would look to a pod like the end of its input, so none is given any. */
  void checkStdin(List<JobSpec> specs) {
    if (mirror != null
        && specs.stream()
            .flatMap(spec -> spec.groups().stream())
            .anyMatch(group -> group.image() != null)) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          Message.plain(
              "a task with an image is a pod here, and cannot be given stdin; have it read a file, or add </dev/null"));
    }
  }

  BacklogLimits backlog() {
    return backlog;
  }

  Notifier notifier() {
    return notifier;
  }

  AdminRights adminRights() {
    return adminRights;
  }

  String id() {
    return id;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Inheritances inheritances() {
    return inheritances;
  }

  AgentRegistry agents() {
    return agents;
  }

  ConfigView config() {
    return config;
  }
}
