package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobOptions;
import dev.candor.model.protocol.Launch;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Makes the pods of submitted tasks. */
final class Launcher {
  private static final int MOST_TRIES = 5;
  private static final Duration PAUSE = Duration.ofSeconds(2);

  private final MirrorContext context;
  private final Manifests manifests;

  /** Whether any pod of its making has yet to end. */
  private final BooleanSupplier anyRuns;

  /** The attempts whose pod has not been seen yet. */
  private final Set<AttemptId> unseen = new LinkedHashSet<>();

  Launcher(MirrorContext context, Manifests manifests, BooleanSupplier anyRuns) {
    this.anyRuns = anyRuns;
    this.context = context;
    this.manifests = manifests;
  }

  /** For an attempt that this turn's pass has started. */
  void launch(AttemptId id) {
    unseen.add(id);
    if (context.current) {
      send(id, 1);
    }
  }

  /** For one from before a restart. */
  void expect(AttemptId id) {
    unseen.add(id);
  }

  /** Returns whether this is the first sight of its pod. */
  boolean seen(AttemptId id) {
    return unseen.remove(id);
  }

  /**
   * To be called when the view has caught up. What is not there now was never made, unless {@code
   * existed} says otherwise.
   */
  void caughtUp(Predicate<AttemptId> existed) {
    for (AttemptId id : List.copyOf(unseen)) {
      if (existed.test(id)) {
        end(id, Termination.REMOVED, "its pod was deleted by someone else");
      } else {
        context.after(Duration.ZERO, () -> retry(id, 0, ""));
      }
    }
  }

  /** A pod that is being made has time to show. One that shows later still is cleared away. */
  void stopUnseen(AttemptId id) {
    context.after(PAUSE, () -> retry(id, 0, ""));
  }

  private void retry(AttemptId id, int tries, String refusal) {
    LiveState.LiveAttempt live = context.pods().attempt(id).orElse(null);
    if (live == null || !context.current || !unseen.contains(id)) {
      return;
    }
    if (live.stop() != null || tries >= MOST_TRIES) {
      end(id, Termination.LAUNCH_FAILED, "its pod could not be made: " + refusal);
    } else if (context.pods().stillFits(id)) {
      send(id, tries + 1);
    } else {
      end(
          id,
          Termination.LAUNCH_FAILED,
          "it no longer fitted on its node by the time that its pod could be made");
    }
  }

  /** An order to stop came first. */
  private void end(AttemptId id, Termination termination, String message) {
    Outcome outcome =
        context
            .pods()
            .attempt(id)
            .map(LiveState.LiveAttempt::stop)
            .map(stop -> Outcome.of(stop.termination(), stop.message()))
            .orElse(Outcome.of(termination, message));
    unseen.remove(id);
    if (termination == Termination.LAUNCH_FAILED) {
      context.writes.accept(new Write.Silent(id));
    }
    context.scheduler.attemptEnded(id, outcome, context.now, context.now);
  }

  private void send(AttemptId id, int tries) {
    Inspector inspector = context.scheduler.inspect(context.now);
    Launch launch = inspector.launch(id).orElseThrow();
    String node = inspector.attempt(id).orElseThrow().attempt().node();
    Set<String> offered =
        context
            .clients
            .view
            .nodes
            .find(node)
            .map(found -> found.status().allocatable().keySet())
            .orElse(Set.of());
    String path = "/api/v1/namespaces/" + context.clients.taskNamespace;
    JobOptions options = context.pods().job(id.job()).orElseThrow().spec().options();
    context.call(
        api -> {
          Answer named =
              Manifests.leadsGang(launch)
                  ? api.post(path + "/services", Manifests.service())
                  : Answer.DONE;
          return named.succeeded() || named.status() == Answer.CONFLICT
              ? api.post(path + "/pods", manifests.pod(launch, options, node, offered))
              : named;
        },
        answer -> refused(launch, tries, answer));
  }

  private void refused(Launch launch, int tries, Answer answer) {
    AttemptId id = launch.id();
    if (!answer.message().contains("exceeded quota")) {
      context.after(
          answer.isFinal() ? Duration.ZERO : PAUSE,
          () -> retry(id, answer.isFinal() ? MOST_TRIES : tries, answer.message()));
      return;
    }
    context.warn(
        "quota",
        "tasks that have been given room wait for the quota of namespace %s; give their queue a max that fits it (%s)"
            .formatted(context.clients.taskNamespace, answer.message()));
    // The end of another task will make room. The members of a gang might wait for each other.
    boolean passes = !Manifests.hasPeers(launch) && anyRuns.getAsBoolean();
    context.after(PAUSE, () -> retry(id, passes ? 0 : tries, answer.message()));
  }
}
