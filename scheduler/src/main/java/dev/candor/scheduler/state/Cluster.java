package dev.candor.scheduler.state;

import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.Wait;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Shapes;
import dev.candor.scheduler.backlog.Waits;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.claims.Claims;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Attempts;
import dev.candor.scheduler.jobs.Jobs;
import dev.candor.scheduler.jobs.RunHistory;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.QueueTree;
import dev.candor.scheduler.room.Slots;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The scheduler's whole state: one part for each subject, and what keeps those in step. */
public final class Cluster {
  private final Slots slots = new Slots();
  private final Nodes nodes = new Nodes(slots);
  private final Jobs jobs = new Jobs();
  private final Budgets budgets = new Budgets(this::now);
  private final QueueTree queues;
  private final Attempts attempts;
  private final Claims claims;
  private final Shapes shapes = new Shapes();
  private final NodeAvailability availability;
  private final PodInventory inventory;
  private final Windows windows = new Windows(this);
  private final Localities localities = new Localities(this);
  private final Waits waits;
  private final Outbox outbox;

  /** The gangs that have placeholders, until those have expired. */
  private final Set<ActiveJob> withPlaceholders = new LinkedHashSet<>();

  private final long epoch;
  private RunHistory runs = new RunHistory();
  private Config config;
  private long now;
  private long clockOffset;
  private long origin;
  private long sizedLayout = -1;

  private boolean changed = true;
  private boolean hasHadWholeNodes;
  private boolean unsettled = true;
  private long version;

  Cluster(Config config, long epoch, long now) {
    this.config = config;
    this.epoch = epoch;
    this.now = now;
    queues = new QueueTree(slots, config, nodes.liveCapacity(), nodes.knownCapacity());
    attempts = new Attempts(nodes, queues, jobs);
    claims = new Claims(nodes, attempts, budgets::count);
    availability = new NodeAvailability(this);
    inventory = new PodInventory(this);
    waits = new Waits(shapes, claims);
    outbox = new Outbox(waits, queues, budgets);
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

  public Budgets budgets() {
    return budgets;
  }

  public RunHistory runs() {
    return runs;
  }

  void setRuns(RunHistory runs) {
    this.runs = runs;
  }

  public Shapes shapes() {
    return shapes;
  }

  public NodeAvailability availability() {
    return availability;
  }

  public PodInventory inventory() {
    return inventory;
  }

  public Windows windows() {
    return windows;
  }

  public Localities localities() {
    return localities;
  }

  public Jobs jobs() {
    return jobs;
  }

  public Waits waits() {
    return waits;
  }

  public Outbox outbox() {
    return outbox;
  }

  public Set<ActiveJob> withPlaceholders() {
    return withPlaceholders;
  }

  public long epoch() {
    return epoch;
  }

  public Config config() {
    return config;
  }

  public void setClockOffset(long millis) {
    if (millis != clockOffset && jobs.nextNotBefore() != ActiveAttempt.NEVER) {
      touch();
    }
    clockOffset = millis;
    budgets.setOffset(clockOffset + origin);
  }

  /** Where on the calendar a simulation's time 0 lies. */
  public void setOrigin(long millis) {
    origin = millis;
    budgets.setOffset(clockOffset + origin);
  }

  public long origin() {
    return origin;
  }

  public long clockOffset() {
    return clockOffset;
  }

  public long now() {
    return now;
  }

  public Optional<ActiveJob> job(long id) {
    return jobs.find(id);
  }

  /** Time never runs backwards here, whatever the machine's clock does. */
  public void advance(long time) {
    now = Math.max(now, time);
  }

  public void configure(Config next) {
    config = next;
    nodes.configure(next.pools(), next.rackLabel());
    queues.configure(next);
    queues.forgetScavengers();
    attempts.recountScavengers();
    claims.recountScavengers(queues);
    shapes.forgetLayout();
    resize();
    jobs.all().forEach(this::rebind);
    followPeople();
    changed = true;
    unsettled = true;
  }

  /** Takes a word on a user's groups, if it is news. */
  public void attest(Attestation word) {
    if (queues.directory().lacks(word, now + clockOffset)) {
      queues.directory().put(word);
      queues.resize(now);
      jobs.all().stream().filter(job -> job.job().user().equals(word.user())).forEach(this::rebind);
      followPeople();
      emit(new Event.AttestationSaved(word));
    }
  }

  /** Others may now have a budget, or a place in a window. */
  private void followPeople() {
    recountBudgets();
    windows.recheck();
  }

  void recountBudgets() {
    budgets.recount(attempts.all(), claims.all());
  }

  /** Gives the job its demands anew, after a change to anything that they are made from. */
  public void rebind(ActiveJob job) {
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

  /** Applies all that follows from the time and from the nodes' changes. */
  public void beginPass() {
    version += unsettled ? 1 : 0;
    resize();
    attempts.markOverdue(now);
    windows.advance();
    localities.advance();
    if (budgets.isDue()) {
      budgets.renew();
      recountBudgets();
    }
    while (jobs.nextRetry() <= now) {
      changed(jobs.retryNext());
    }
    while (jobs.prerequisites().nextEndOfDelay() <= now) {
      changed(jobs.prerequisites().endNextDelay(now));
    }
    while (nextNotBefore() <= now) {
      changed(jobs.admitEarliest());
    }
  }

  public long nextNotBefore() {
    long onTheWall = jobs.nextNotBefore();
    return onTheWall == ActiveAttempt.NEVER ? onTheWall : onTheWall - clockOffset;
  }

  private void resize() {
    if (sizedLayout != nodes.layout()) {
      sizedLayout = nodes.layout();
      shapes.forgetLayout();
      queues.resize(now);
      nodes.reviewSlots();
      if (hasHadWholeNodes) {
        jobs.all().stream()
            .filter(
                job ->
                    job.demand(0).key().wholeNodes()
                        && !job.demand(0).key().ceiling().equals(job.queueUser().ceiling()))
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
    jobs.forgetEnded();
    changed = false;
    unsettled = false;
  }

  public void emit(Event event) {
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
  public void changed(ActiveJob job) {
    refile(job);
    outbox.saveLater(job);
    touch();
  }

  /** As {@link #changed}, for a new job. */
  public void arrived(ActiveJob job) {
    boolean before = unsettled;
    changed(job);
    Shape shape = shapes.of(job);
    unsettled =
        before
            || job.isEarly()
            || job.awaited().isPostponed()
            || (shape != null && !shape.hasOneAheadOf(job));
  }

  void refile(ActiveJob job) {
    job.recount();
    localities.follow(job);
    shapes.file(job, now);
    localities.watch(job);
  }

  public ActiveJob enter(Job job) {
    ActiveJob active =
        new ActiveJob(job, queues.find(job.queue()).orElseThrow().queueUser(job.user()));
    jobs.add(active);
    active.queueUser().countLiveJob(1);
    bindDemands(active);
    if (active.lifecycle().isPlaceholder(0)) {
      withPlaceholders.add(active);
    }
    for (GroupSpec group : job.spec().groups()) {
      unsettled |= nodes.scorer().learn(group.resources(), group.count());
    }
    return active;
  }

  /** For a job that holds no room and no claim, unless it stays in its queue. */
  public void redefine(ActiveJob job, Job definition) {
    refile(job);
    shapes.unfile(job);
    job.queueUser().countLiveJob(-1);
    job.define(
        definition, queues.find(definition.queue()).orElseThrow().queueUser(definition.user()));
    job.queueUser().countLiveJob(1);
    rebind(job);
  }

  /** Every change to a node ends here. */
  public void put(Node node) {
    List<Seat> taken =
        nodes.find(node.spec().name()).stream()
            .flatMap(known -> attempts.on(known).stream())
            .map(ActiveAttempt::seat)
            .toList();
    nodes.put(node, taken);
    shapes.forgetLayout();
    inventory.reload(nodes.find(node.spec().name()).orElseThrow());
    emit(new Event.NodeChanged(node));
  }

  public void checkpointed(ActiveAttempt attempt, long at) {
    if (attempts.checkpointed(attempt, at) && attempt.job().spec().options().ramp()) {
      changed(attempt.job());
    }
  }

  /** Drops a claim that can no longer be met. */
  public void lapse(Claim claim) {
    claims.remove(claim);
    changed(claim.job());
  }

  public void leave(ActiveJob job) {
    withPlaceholders.remove(job);
    windows.forget(job);
    claims.removeAll(claims.placeholdersOf(job));
    jobs.remove(job);
    job.queueUser().countLiveJob(-1);
    job.demands().forEach(nodes::release);
    changed(job);
    waits.leave(job, now);
  }

  void bindDemands(ActiveJob job) {
    List<Demand> old = job.demands();
    Demand[] demands = new Demand[job.spec().groups().size()];
    Arrays.setAll(
        demands,
        group ->
            nodes.acquire(
                DemandKeys.of(
                    job, group, inventory, windows.against(job, group, now), localities.of(job))));
    hasHadWholeNodes |= demands[0].key().wholeNodes();
    job.setDemands(List.of(demands));
    old.forEach(nodes::release);
    windows.watch(job);
  }
}
