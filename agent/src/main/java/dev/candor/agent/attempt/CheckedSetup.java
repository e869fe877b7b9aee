package dev.candor.agent.attempt;

import dev.candor.agent.check.Checks;
import dev.candor.agent.check.Epilog;
import dev.candor.agent.check.Prolog;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.gpu.Gpus;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Start;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.Launch;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the prolog before the hooks and the epilog after them, and starts nothing on a node that has
 * failed a check. A trial passes all that by, since it asks only about the hooks and the keeper.
 */
public record CheckedSetup(
    AttemptSetup hooks,
    Checks checks,
    Optional<Prolog> prolog,
    Optional<Epilog> epilog,
    String node,
    Gpus gpus)
    implements AttemptSetup {
  @Override
  public void prepare(
      Launch launch,
      @Nullable Inheritance inheritance,
      Entry.Accepted attempt,
      long entry,
      Consumer<Start> ready,
      Consumer<Cause> failed) {
    Runnable proceed = () -> hooks.prepare(launch, inheritance, attempt, entry, ready, failed);
    if (Health.isTrial(launch.id())) {
      proceed.run();
      return;
    }
    Consumer<String> refuse =
        fault -> failed.accept(Cause.unlaunched("the node is out of service: " + fault));
    checks.afterFirstAnswers(
        () -> checks.fault().ifPresentOrElse(refuse, () -> begin(launch, proceed, refuse, failed)));
  }

  private void begin(
      Launch launch, Runnable proceed, Consumer<String> refuse, Consumer<Cause> failed) {
    if (prolog.isEmpty() && epilog.isEmpty()) {
      proceed.run();
      return;
    }
    Map<String, String> variables =
        Prolog.variables(
            node,
            launch.id(),
            launch.submitter().user(),
            String.join(",", gpus.names(launch.devices(), false)));
    try {
      if (epilog.isPresent()) {
        epilog.get().owe(launch.id(), variables);
      }
    } catch (IOException e) {
      failed.accept(Cause.unlaunched("the node cannot write its files: " + FileErrors.describe(e)));
      return;
    }
    prolog.ifPresentOrElse(
        program ->
            checks.offLoop(
                () -> program.run(variables),
                failure ->
                    failure.ifPresentOrElse(why -> confirm(program, why, refuse, failed), proceed)),
        proceed);
  }

  /** The node is at fault only if the prolog fails for no job too, or one user could take it. */
  private void confirm(
      Prolog program, String why, Consumer<String> refuse, Consumer<Cause> failed) {
    checks.perform(
        program,
        program::run,
        again ->
            again.ifPresentOrElse(
                refuse, () -> failed.accept(Cause.unlaunched("on this node, " + why))));
  }

  @Override
  public void release(AttemptId id, List<String> cgroup, boolean container, LongConsumer then) {
    hooks.release(
        id,
        cgroup,
        container,
        bytes ->
            epilog.ifPresentOrElse(
                program -> checks.perform(program, () -> program.run(id), _ -> then.accept(bytes)),
                () -> then.accept(bytes)));
  }

  @Override
  public String boot() {
    return hooks.boot();
  }

  @Override
  public Entry.Accepted accept(Launch launch) {
    return hooks.accept(launch);
  }

  @Override
  public Usage measure(Entry.Accepted attempt) {
    return hooks.measure(attempt);
  }

  @Override
  public Optional<Long> checkpointAt(AttemptId id) {
    return hooks.checkpointAt(id);
  }

  @Override
  public void conclude(Entry.Accepted attempt, Ending ending, Consumer<Outcome> then) {
    hooks.conclude(attempt, ending, then);
  }
}
