package dev.candor.faults;

import dev.candor.agent.loop.Loop;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.scheduler.Inspector;
import dev.candor.server.lead.Duty;
import dev.candor.server.lead.Leadership;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.loop.Batch;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.CommitLog;
import dev.candor.server.loop.LeaderState;
import dev.candor.server.loop.Request;
import dev.candor.server.loop.SubmittedJobs;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.Submission;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * One run of a server: the real leadership, cluster, ledger and store. Only the threads that drive
 * them are replaced, by steps with gaps between them in which anything may happen.
 */
final class ServerProcess {
  final Host host;
  final Program program;
  private final Stage stage;
  private final World world;
  private final VirtualServer machine;
  private final Store store;
  private final Leadership leadership;
  private final Set<String> keysInUse = new HashSet<>();
  private final ClusterClock clock;
  private Term term;

  ServerProcess(Stage stage, VirtualServer machine) {
    this.stage = stage;
    this.world = stage.world();
    this.machine = machine;
    this.host = machine.host;
    this.program = new Program(world, host);
    this.store = stage.database().connect(host);
    this.clock = new ClusterClock(host.clocks());
    this.leadership = new Leadership(store, "http://" + host, clock);
    program.after(world.anyMillis(300), this::keepLease);
  }

  boolean isServing() {
    return leadership.duty() instanceof Duty.Serve && term != null && term.open;
  }

  boolean maySend() {
    return leadership.isCertain();
  }

  void reach(Traps.Point point) {
    stage.traps().reach(point, machine);
  }

  void accepted(AgentLink link) {
    term.links.add(link);
  }

  <T> void submit(Command<T> command, BiConsumer<T, Throwable> then) {
    Request<T> request = new Request<>(command, new CompletableFuture<>());
    // Through a step of its own, since a future would swallow a violation.
    var _ =
        request
            .reply()
            .whenComplete((value, failure) -> program.post(() -> then.accept(value, failure)));
    if (term != null && term.open) {
      term.inbox.add(request);
      term.turnWithin(world.anyMillis(5));
    } else {
      request.fail(null);
    }
  }

  /** A user's request. If it is not confirmed, the user hears nothing. */
  <T> void ask(Command<T> command, Consumer<T> confirmed) {
    if (isServing()) {
      submit(command, (value, _) -> Optional.ofNullable(value).ifPresent(confirmed));
    }
  }

  /** As the API takes a submit that has an idempotency key. */
  void submitOnce(String key, List<JobSpec> specs, Submitter submitter, LongConsumer confirmed) {
    if (!isServing() || !keysInUse.add(key)) {
      return;
    }
    String user = submitter.user();
    submit(
        stage
            .database()
            .reader()
            .submission(user, key)
            .map(earlier -> Commands.read(inspector -> SubmittedJobs.of(earlier.jobs(), inspector)))
            .orElseGet(
                () ->
                    Commands.submit(
                        specs,
                        submitter,
                        null,
                        Map.of(),
                        ids -> Optional.of(new Submission(user, key, "", ids)))),
        (admission, failure) -> {
          keysInUse.remove(key);
          if (failure == null) {
            confirmed.accept(admission.ids().getFirst());
          }
        });
  }

  private void keepLease() {
    program.after(leadership.ask(), this::keepLease);
    if (term != null && !leadership.isCertain()) {
      term.turnWithin(0);
    } else if (term == null && leadership.mayLoad()) {
      world.note(host.name, "holds the lease");
      term = new Term();
      reach(Traps.Point.HOLDS_THE_LEASE);
      program.after(world.anyMillis(100), term::load);
    }
  }

  /** From one load to the next failure. */
  private final class Term {
    final List<Request<?>> inbox = new ArrayList<>();
    final List<AgentLink> links = new ArrayList<>();
    private final List<Batch> waiting = new ArrayList<>();
    private final CommitLog commitLog = new CommitLog(store, List.of());
    private LeaderState cluster;
    private long epoch;
    boolean open;
    private boolean committing;
    private Loop.Timer nextTurn = Loop.Timer.NONE;
    private long nextTurnAt = Long.MAX_VALUE;
    private Inspector inspector;
    private long decidedAt;

    /** After the last batch that had events. */
    private Memory memory;

    void load() {
      try {
        Loaded loaded = store.load(host.wallMillis());
        epoch = loaded.epoch();
        cluster = new LeaderState(loaded, clock.resume(loaded), host::sinceBoot);
      } catch (StoreFailure failure) {
        end(failure);
        return;
      }
      world.note(host.name, "loads, as epoch %s", Long.toString(epoch, Character.MAX_RADIX));
      open = true;
      reach(Traps.Point.LOADED);
      turnWithin(world.anyMillis(500));
    }

    void turnWithin(long millis) {
      if (open && world.now() + millis < nextTurnAt) {
        nextTurn.cancel();
        nextTurnAt = world.now() + millis;
        nextTurn = program.after(millis, this::turn);
      }
    }

    private void turn() {
      nextTurnAt = Long.MAX_VALUE;
      if (commitLog.failure() != null || leadership.mustStepDown()) {
        open = false;
        inbox.forEach(request -> request.fail(commitLog.failure()));
        commitSoon();
        return;
      }
      inbox.add(new Request<>(Commands.read(seen -> inspector = seen), new CompletableFuture<>()));
      Batch batch = cluster.decide(List.copyOf(inbox), clock);
      decidedAt = world.now();
      inbox.clear();
      waiting.add(leadership.doubt().map(batch::proving).orElse(batch));
      if (changesMuch(batch)) {
        memory = Memory.of(inspector);
        reach(Traps.Point.DECIDED);
      }
      cluster.nextTurn().ifPresent(at -> turnWithin(Math.max(1, at - batch.at())));
      if (leadership.isRecovering()) {
        turnWithin(1_000);
      }
      commitSoon();
    }

    private void commitSoon() {
      if (committing) {
        return;
      }
      if (!waiting.isEmpty()) {
        committing = true;
        program.after(world.anyMillis(10), this::takeGroup);
      } else if (!open) {
        end(commitLog.failure());
      }
    }

    private void takeGroup() {
      List<Batch> group = List.copyOf(waiting);
      waiting.clear();
      Memory after = group.stream().anyMatch(ServerProcess::changesMuch) ? memory : null;
      if (stage.defect() == Defect.REPLY_BEFORE_COMMIT) {
        commitLog.release(group);
      }
      if (after != null) {
        reach(Traps.Point.ABOUT_TO_COMMIT);
      }
      long realAt = decidedAt;
      program.after(
          world.anyMillis(world.oneIn(20) ? 1_500 : 20), () -> commit(group, after, realAt));
    }

    private void commit(List<Batch> group, Memory after, long realAt) {
      long before = stage.database().transactions();
      commitLog.commit(group);
      if (after != null && stage.database().transactions() > before) {
        List<Event> events = group.stream().flatMap(batch -> batch.events().stream()).toList();
        stage.audit().committed(epoch, events, after);
        stage.audit().timeStored(epoch, group.getLast().at() - realAt);
        reach(Traps.Point.COMMITTED);
      }
      program.after(world.anyMillis(5), () -> release(group));
    }

    private void release(List<Batch> group) {
      if (stage.defect() != Defect.REPLY_BEFORE_COMMIT || commitLog.failure() != null) {
        commitLog.release(group);
      }
      if (commitLog.failure() != null) {
        turnWithin(0);
      }
      committing = false;
      commitSoon();
    }

    private void end(Throwable failure) {
      world.note(host.name, "steps down: %s", failure == null ? "no lease" : failure.getMessage());
      Violation.unless(
          failure == null
              || (failure instanceof StoreFailure met
                  && met.kind() != StoreFailure.Kind.OTHER
                  && met.kind() != StoreFailure.Kind.BUG),
          Violation.Promise.NO_FAULT_OF_ITS_OWN,
          "%s",
          failure);
      term = null;
      links.forEach(AgentLink::close);
      leadership.steppedDown(failure);
    }
  }

  /** More than the moment at which a server was last alive. */
  private static boolean changesMuch(Batch batch) {
    return !batch.events().isEmpty() || !batch.writes().isEmpty();
  }
}
