package dev.candor.agent.step;

import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.process.Signal;
import dev.candor.agent.process.Wiring;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of one task. But for {@link #serve}, it is for the keeper's loop. */
public final class TaskSteps {
  private static final int MOST = 256;

  final EventLoop loop;
  final StepHost host;
  private final @Nullable TaskInput stdin;
  private final Set<Step> open = new LinkedHashSet<>();
  private boolean hasHadMain;
  private boolean over;
  private volatile @Nullable String stopping;

  /** It takes over our end of the task's stdin, if that is a pipe. */
  public TaskSteps(EventLoop loop, StepHost host, Wiring wiring) {
    this.loop = loop;
    this.host = host;
    stdin = wiring instanceof Wiring.Piped pipe ? new TaskInput(loop, host, pipe.feed()) : null;
  }

  /** Sees a step through on the calling thread, and returns its last frame. */
  Frame serve(StepOrder order, StepChannel channel) {
    Step step =
        switch (order) {
          case StepOrder.Run run -> new CommandStep(channel, this, run);
          case StepOrder.Forward forward -> new ForwardStep(channel, this, forward.port());
          case StepOrder.Feed _ -> stdin == null ? null : new FeedStep(channel, stdin);
        };
    if (step == null) {
      return Frame.endedBecause("its task was submitted with no stdin");
    }
    Optional<String> refusal =
        Step.onLoop(loop, () -> admit(step, order instanceof StepOrder.Run run && run.main()));
    try {
      return refusal.map(Frame::endedBecause).orElseGet(step::serve);
    } finally {
      loop.post(() -> open.remove(step));
    }
  }

  private Optional<String> admit(Step step, boolean main) {
    if (over) {
      return Optional.of(ending());
    }
    if (open.size() >= MOST || (main && hasHadMain)) {
      return Optional.of(
          main
              ? "its task's main step has already been opened"
              : "its task has " + MOST + " steps open, which is the limit");
    }
    hasHadMain |= main;
    open.add(step);
    return Optional.empty();
  }

  /** Why a step ends with its task. */
  String ending() {
    return stopping == null ? "its task has ended" : "its task was stopped: " + stopping;
  }

  boolean isStopping() {
    return stopping != null;
  }

  private Stream<CommandStep> commands() {
    return open.stream().filter(CommandStep.class::isInstance).map(CommandStep.class::cast);
  }

  public List<Integer> processes() {
    return commands().flatMap(step -> step.processes().stream()).toList();
  }

  /** Those of somebody who is only looking on. */
  public List<Integer> processesOnTerminals() {
    return commands()
        .filter(CommandStep::hasTerminal)
        .flatMap(step -> step.processes().stream())
        .toList();
  }

  public void noteStop(String message) {
    stopping = message;
  }

  /** A shell ignores SIGTERM, and would keep its task for all of the grace. */
  public void hangUpTerminals() {
    processesOnTerminals().forEach(Signal.HUP::send);
  }

  /** The task's processes are being killed. */
  public void end() {
    over = true;
    List.copyOf(open).forEach(Step::taskEnded);
  }

  /** They are dead, so none can take this for the end of its input. */
  public void closeInput() {
    if (stdin != null) {
      stdin.close();
    }
  }
}
