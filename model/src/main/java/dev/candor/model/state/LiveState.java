package dev.candor.model.state;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.job.Job;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.model.window.Window;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a scheduler starts from.
 *
 * @param lastJobId the highest id ever given
 * @param lastAlive the last moment at which a server is known to have run
 * @param jobs in order of id
 * @param windows by number: those that have not ended, and the newest, whose number is taken
 */
public record LiveState(
    Config config,
    long lastJobId,
    long lastAlive,
    List<Node> nodes,
    List<LiveJob> jobs,
    List<TaskProgress> tasks,
    List<LiveAttempt> attempts,
    List<WaitClock> clocks,
    List<PastUse> pastUse,
    List<Window> windows,
    List<Attestation> attestations,
    List<Spending> spending) {

  /** A job that has not ended. */
  public record LiveJob(Job job, JobProgress progress) {}

  /** An attempt that has not ended, with its order to stop if it has one. */
  public record LiveAttempt(Attempt attempt, @Nullable Stop stop) {}

  /** No row tells of a later one as past. */
  public long latestMoment() {
    return Stream.of(
            LongStream.of(lastAlive),
            nodes.stream().mapToLong(Node::changedAt),
            jobs.stream().mapToLong(live -> live.job().submittedAt()),
            attempts.stream().mapToLong(live -> live.attempt().startedAt()),
            clocks.stream().mapToLong(WaitClock::countedTo),
            pastUse.stream().mapToLong(PastUse::at))
        .flatMapToLong(moments -> moments)
        .max()
        .orElseThrow();
  }

  /** A cluster with no past. */
  public static LiveState empty(Config config) {
    return new LiveState(
        config, 0, 0, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
        List.of(), List.of());
  }
}
