package dev.candor.scheduler.jobs;

import dev.candor.model.config.Config;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Wait;
import dev.candor.model.pod.Constraints;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.queues.QueueTree;
import dev.candor.scheduler.room.Slots;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** The scheduler's whole state. */
public final class Cluster {
  private final Slots slots = new Slots();
  private final Nodes nodes = new Nodes(slots);
  private final QueueTree queues =
      new QueueTree(slots, nodes.liveCapacity(), nodes.knownCapacity());
  final Map<Long, ActiveJob> jobs = new LinkedHashMap<>();
  private final Attempts attempts = new Attempts(nodes, queues, jobs);
  private final Claims claims = new Claims(nodes, attempts);
  private final Shapes shapes = new Shapes();
  private final Openings openings = new Openings(this);
  private final Surroundings surroundings = new Surroundings(this);
  final Waits waits = new Waits(shapes);
  final Outbox outbox = new Outbox(waits, queues);

  /** The gangs that are declared ahead, until their time to keep room is over. */
  final Set<ActiveJob> keepers = new LinkedHashSet<>();

  /** By the id of the job that they wait for. */
  final Map<Long, List<ActiveJob>> dependents = new HashMap<>();

  final NavigableSet<ActiveTask> delayed =
      new TreeSet<>(
          Comparator.<ActiveTask>comparingLong(task -> task.readyAt)
              .thenComparingLong(task -> task.job.id())
              .thenComparingInt(task -> task.index));

  /** The caller learns of these ends only from the next pass, and a new job may depend on one. */
  private Map<Long, JobState> justEnded = new HashMap<>();

  final long epoch;
  private Config config;
  private long now;
  private long clockOffset;
  private long sizedLayout = -1;
  long lastJobId;

  private boolean changed = true;
  private boolean unsettled = true;
  private long version;

  Cluster(Config config, long epoch, long now) {
    this.config = config;
    this.epoch = epoch;
    this.now = now;
    configure(config);
  }

  public Slots slots() {
    return slots;
  }

  public Nodes nodes() {
    return nodes;
  }

  public QueueTree queues() {
    return queues;
  }

  public Attempts attempts() {
    return attempts;
  }

  public Claims claims() {
    return claims;
  }

  public Shapes shapes() {
    return shapes;
  }

  public Openings openings() {
    return openings;
  }

  public Surroundings surroundings() {
    return surroundings;
  }

  public Config config() {
    return config;
  }

  public void setClockOffset(long millis) {
    clockOffset = millis;
  }

  public long clockOffset() {
    return clockOffset;
  }

  public long now() {
    return now;
  }

  public Optional<ActiveJob> job(long id) {
    return Optional.ofNullable(jobs.get(id));
  }

  /** The final state of a job that ended since the last pass. */
  public Optional<JobState> justEnded(long id) {
    return Optional.ofNullable(justEnded.get(id));
  }

  /** The job, and then all the live ones that it waits for, directly or not. */
  public List<ActiveJob> withDependencies(ActiveJob job) {
    return withDependencies(job, Integer.MAX_VALUE);
  }

  /** The nearest so many of those. */
  public List<ActiveJob> withDependencies(ActiveJob job, int most) {
    List<ActiveJob> found = new ArrayList<>(List.of(job));
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < found.size() && found.size() < most; i++) {
      found.get(i).awaitedJobs.stream()
          .filter(seen::add)
          .limit(most - (long) found.size())
          .forEach(id -> found.add(job(id).orElseThrow()));
    }
    return found;
  }

  public Collection<ActiveJob> jobs() {
    return jobs.values();
  }

  /** Time never runs backwards here, whatever the machine's clock does. */
  public void advance(long time) {
    now = Math.max(now, time);
  }

  public void configure(Config next) {
    config = next;
    nodes.configure(next.pools());
    queues.configure(next.queues());
    resize();
    jobs.values().forEach(this::rebind);
    changed = true;
    unsettled = true;
  }

  void rebind(ActiveJob job) {
    bindDemands(job);
    changed(job);
  }

  /** Whether anything has happened since the last pass. */
  public boolean hasChanged() {
    return changed;
  }

  /** Whether more has happened than jobs joining lines behind others that are as easy to start. */
  public boolean isUnsettled() {
    return unsettled;
  }

  /** Grows with every change. */
  public long version() {
    return version;
  }

  /** How many jobs wait in each leaf that has any, as of the last pass. */
  public Map<String, Integer> waitingJobsByLeaf() {
    return waits.byLeaf;
  }

  public long nextRetry() {
    return delayed.isEmpty() ? ActiveAttempt.NEVER : delayed.first().readyAt;
  }

  /** Applies all that follows from the time and from the nodes' changes. */
  public void beginPass() {
    version += unsettled ? 1 : 0;
    resize();
    attempts.markOverdue(now);
    while (nextRetry() <= now) {
      ActiveTask task = delayed.removeFirst();
      task.job.move(task, ActiveTask.State.READY);
      changed(task.job);
    }
  }

  private void resize() {
    if (sizedLayout != nodes.layout()) {
      sizedLayout = nodes.layout();
      queues.resize(now);
      nodes.reviewSlots();
      if (queues.all().stream().anyMatch(queue -> queue.terms().wholeNodes())) {
        jobs.values().stream()
            .filter(
                job ->
                    job.demand(0).key().wholeNodes()
                        && !job.demand(0).key().ceiling().equals(job.member().ceiling()))
            .forEach(this::rebind);
      }
    }
  }

  /** Settles every wait, and hands over the events with the rows to save. */
  public List<Event> endPass(Function<ActiveJob, Wait> explain) {
    forgetChanges();
    return outbox.take(explain, now);
  }

  /** The same for a copy, of which nothing is stored or logged. */
  public List<Event> endPassUnrecorded() {
    forgetChanges();
    return outbox.takeUnrecorded(now);
  }

  private void forgetChanges() {
    // Not clear(), which would walk the table of the largest batch ever, at every pass.
    justEnded = new HashMap<>();
    changed = false;
    unsettled = false;
  }

  void emit(Event event) {
    outbox.add(event);
    changed = true;
    unsettled |= !(event instanceof Event.JobAccepted);
  }

  /** Something has changed that no event tells of. */
  void touch() {
    version++;
    changed = true;
    unsettled = true;
  }

  /** Every change to a job ends here. */
  void changed(ActiveJob job) {
    refile(job);
    outbox.saveLater(job);
    touch();
  }

  /** As {@link #changed}, for a new job. */
  void arrived(ActiveJob job) {
    boolean before = unsettled;
    changed(job);
    unsettled = before || (job.shape != null && !job.shape.hasOneAheadOf(job));
  }

  void refile(ActiveJob job) {
    boolean runs = job.running > 0 || job.claimed > 0;
    if (runs != job.countedAsRunning) {
      job.countedAsRunning = runs;
      job.member().countRunningJob(job.priority(), runs ? 1 : -1);
    }
    shapes.file(job, now);
  }

  ActiveJob enter(Job job) {
    ActiveJob active =
        new ActiveJob(job, queues.find(job.queue()).orElseThrow().member(job.user()));
    jobs.put(job.id(), active);
    active.member().countLiveJob(1);
    bindDemands(active);
    if (active.isStandIn(0)) {
      active.kept = new LinkedHashSet<>();
      keepers.add(active);
    }
    for (GroupSpec group : job.spec().groups()) {
      unsettled |= nodes.preference().learn(group.resources(), group.count());
    }
    return active;
  }

  /**
   * For a job that holds no room and no claim, unless it stays in its queue and keeps its priority.
   */
  void redefine(ActiveJob job, Job definition) {
    refile(job);
    shapes.unfile(job);
    job.member().countLiveJob(-1);
    job.define(definition, queues.find(definition.queue()).orElseThrow().member(definition.user()));
    job.member().countLiveJob(1);
    rebind(job);
  }

  /** Makes the job wait for those in its {@code after} that are live. */
  void link(ActiveJob job) {
    for (long id : job.job().after()) {
      if (jobs.containsKey(id)) {
        job.awaitedJobs.add(id);
        dependents.computeIfAbsent(id, _ -> new ArrayList<>()).add(job);
      }
    }
  }

  void leave(ActiveJob job) {
    job.ended = true;
    if (job.isOpen()) {
      keepers.remove(job);
      List.copyOf(job.kept).forEach(claims::remove);
    }
    jobs.remove(job.id());
    justEnded.put(job.id(), job.state());
    job.member().countLiveJob(-1);
    job.demands.forEach(nodes::release);
    changed(job);
    waits.leave(job, now);
  }

  void bindDemands(ActiveJob job) {
    QueueTerms terms = job.leaf().terms();
    // What cannot be preempted could never give a borrowed node back.
    boolean borrows = terms.pool() == null || terms.preemptible();
    Resources ceiling = terms.wholeNodes() ? job.member().ceiling() : Resources.NONE;
    List<Demand> old = job.demands;
    Demand[] demands = new Demand[job.spec().groups().size()];
    for (int index = 0; index < demands.length; index++) {
      GroupSpec group = job.spec().groups().get(index);
      Constraints constraints = surroundings.constraintsOf(group);
      demands[index] =
          nodes.acquire(
              new Demand.Key(
                  constraints == null || job.isOpen()
                      ? group.resources()
                      : Surroundings.asPod(group.resources()),
                  group.nodeSelector(),
                  terms.pool(),
                  borrows,
                  terms.wholeNodes(),
                  group.image() != null,
                  ceiling,
                  constraints,
                  job.isStandIn(index),
                  job.passedOverBy(index)));
    }
    job.bind(List.of(demands));
    old.forEach(nodes::release);
  }

  /** Puts a task back in line, at once or when its delay is over. */
  void requeue(ActiveTask task) {
    if (task.readyAt > now) {
      task.job.move(task, ActiveTask.State.DELAYED);
      delayed.add(task);
    } else {
      task.job.move(task, ActiveTask.State.READY);
    }
  }
}
