package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Trees;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.ProcessTable;
import dev.candor.agent.step.StepOrder;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.resource.Resources;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the hooks off the loop, and answers on it: a name service, a disk or a container runtime can
 * be slow, and heartbeats and stops must not wait for them.
 */
public final class Hooks implements AttemptSetup, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

  /** The variable by which the processes of one step are known. */
  private static final String STEP = "CANDOR_STEP";

  private final WorkerPool workers;

  /** Apart, so that a hanging runtime holds up no other task. */
  private final WorkerPool containerCrew;

  private final StatisticsHook statistics;
  private final List<Hook> hooks;
  private final NodeContext site;
  private final Journal journal;
  private final Loop loop;

  public Hooks(NodeContext site, Journal journal, Loop loop) {
    this.site = site;
    this.journal = journal;
    this.loop = loop;
    workers = new WorkerPool("agent-hooks-", loop);
    containerCrew = new WorkerPool("agent-containers-", loop);
    statistics = new StatisticsHook(site.gpuMeter());
    long processes = site.limits().processes();
    hooks =
        List.of(
            new PortHook(),
            new DirectoryHook(site.scratch(), new Environment(site.node(), System.getenv())),
            site.access(),
            new MpiHook(site.access().setup().libexec()),
            new TemporaryHook(site.temporary()),
            new CgroupHook(site.cgroups(), site.unaskedMemory(), processes),
            new CoresHook(site.cores()),
            new ThreadsHook(),
            new DevicesHook(site.gpus()),
            new ContainerHook(site.containers(), site.gpus(), processes),
            statistics,
            new OutputHook(site.outputs(), site.limits().outputBytes()));
  }

  @Override
  public String boot() {
    return ProcessTable.boot();
  }

  @Override
  public Entry.Accepted accept(Launch launch) {
    boolean container = launch.image() != null;
    return new Entry.Accepted(
        launch.id(),
        boot(),
        loop.millis(),
        launch.resources().get(Resources.MEMORY),
        container && !site.containers().sharesCgroup()
            ? List.of()
            : site.cgroups().child(launch.id().toString(), container).words(),
        container);
  }

  @Override
  public void prepare(
      Launch launch,
      @Nullable Inheritance inheritance,
      Entry.Accepted attempt,
      long entry,
      Consumer<Start> ready,
      Consumer<Cause> failed) {
    run(
        attempt.container(),
        () -> {
          try {
            journal.sync(entry);
            Start start = plan(launch, inheritance, attempt).start();
            return () -> ready.accept(start);
          } catch (LaunchFailure e) {
            return () -> failed.accept(Cause.unlaunched(e));
          } catch (IOException e) {
            return () ->
                failed.accept(
                    Cause.unlaunched("the node cannot write its files: " + FileErrors.describe(e)));
          } catch (RuntimeException e) {
            return () -> failed.accept(Cause.unlaunched("the agent failed: " + e));
          }
        });
  }

  private Plan plan(Launch launch, @Nullable Inheritance inheritance, Entry.Accepted attempt)
      throws LaunchFailure, IOException {
    if (inheritance == null && launch.submitter().inheritance() != null) {
      throw new LaunchFailure("the submitter's variables and limits did not reach the node");
    }
    Plan plan = blankPlan(launch, inheritance, attempt.cgroup());
    for (Hook hook : hooks) {
      hook.prepare(plan);
    }
    return plan;
  }

  private Plan blankPlan(Launch launch, @Nullable Inheritance inheritance, List<String> cgroup)
      throws LaunchFailure {
    Account account = site.policy().choose(launch.submitter());
    return new Plan(
        launch,
        inheritance,
        account,
        account.uid() != site.policy().agent().uid(),
        Cgroup.of(cgroup));
  }

  /** As it was when the attempt began, perhaps under another agent. Call it on the loop. */
  public List<String> cgroupOf(AttemptId id) {
    return journal.find(id).orElse(null) instanceof Entry.Accepted accepted
        ? accepted.cgroup()
        : List.of();
  }

  /**
   * What the keeper needs for a step in a running attempt. It may be slow, so it is not for the
   * loop.
   */
  public StepOrder order(ServerMessage.OpenStep step, List<String> cgroup)
      throws LaunchFailure, IOException {
    String attempt = step.launch().id().toString();
    return switch (step.open().kind()) {
      case STDIN -> new StepOrder.Feed(attempt);
      case FORWARD -> new StepOrder.Forward(attempt, step.open().port());
      case EXEC, MAIN -> run(step.id(), step.launch(), step.inheritance(), step.open(), cgroup);
    };
  }

  private StepOrder run(
      String id,
      Launch launch,
      @Nullable Inheritance inheritance,
      StepMessage.Open open,
      List<String> cgroup)
      throws LaunchFailure, IOException {

    SortedMap<String, String> own = new TreeMap<>(Map.of(STEP, id));
    StepMessage.Resize terminal = open.terminal();
    if (terminal != null && open.term() != null) {
      own.put("TERM", open.term());
    }
    Command command;
    if (launch.image() == null) {
      Plan plan = blankPlan(launch, inheritance, cgroup);
      for (Hook hook : hooks) {
        hook.describe(plan);
      }
      plan.jobVariables.putAll(open.env());
      plan.jobVariables.putAll(own);
      command = plan.command().withArguments(open.command());
    } else if (!open.env().isEmpty()) {
      // The runtime's command line would show them to everyone on the node.
      throw new LaunchFailure("a step in a container takes no variables");
    } else {
      command = site.containers().exec(launch.id(), open.command(), own, terminal != null);
    }
    return new StepOrder.Run(
        launch.id().toString(),
        open.kind() == StepMessage.Kind.MAIN,
        STEP + "=" + id,
        terminal == null ? -1 : terminal.columns(),
        terminal == null ? -1 : terminal.rows(),
        command.arguments(),
        command.environment(),
        command.limits());
  }

  @Override
  public Usage measure(Entry.Accepted attempt) {
    return statistics.measure(attempt);
  }

  @Override
  public Optional<Long> checkpointAt(AttemptId id) {
    return site.scratch().checkpointAt(id);
  }

  @Override
  public void conclude(Entry.Accepted attempt, Ending ending, Consumer<Outcome> then) {
    Supplier<Runnable> work =
        () -> {
          Outcome outcome = Outcomes.of(ending);
          for (Hook hook : hooks) {
            outcome = hook.conclude(attempt, ending, outcome);
          }
          Outcome last = outcome.withUsage(outcome.usage().withPaused(ending.pausedMillis()));
          return () -> then.accept(last);
        };
    // Only of a container is there more to ask than the keeper has told.
    if (attempt.container()) {
      containerCrew.run(work);
    } else {
      loop.post(work.get());
    }
  }

  /** The last hook goes first. */
  @Override
  public void release(AttemptId id, List<String> cgroup, boolean container, LongConsumer then) {
    run(
        container,
        () -> {
          for (Hook hook : hooks.reversed()) {
            try {
              hook.release(id, Cgroup.of(cgroup));
            } catch (IOException e) {
              LOG.warn("cannot clean up after attempt {}: {}", id, FileErrors.describe(e));
            }
          }
          long bytes =
              Trees.size(site.outputs().folder(id))
                  + site.scratch().folders(id).stream().mapToLong(Trees::size).sum();
          return () -> then.accept(bytes);
        });
  }

  private void run(boolean container, Supplier<Runnable> work) {
    (container ? containerCrew : workers).run(work);
  }

  /** On the loop, which alone hands out work. What is left undone, the next agent does. */
  @Override
  public void close() {
    loop.post(
        () -> {
          workers.dismiss();
          containerCrew.dismiss();
        });
  }
}
