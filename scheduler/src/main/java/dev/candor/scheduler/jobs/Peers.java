package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One run of a gang. Each text has an entry for each member, by rank, with commas between. */
public record Peers(String addresses, String nodes, String cpus, String gpus) {
  static Peers of(List<ActiveTask> members) {
    return new Peers(
        join(members, ActiveTask::address),
        join(members, seated(attempt -> attempt.node())),
        join(members, seated(attempt -> held(attempt, Resources.CPU))),
        join(members, seated(attempt -> held(attempt, Resources.GPU))));
  }

  /** In whole cores or devices, rounded up. */
  public static String held(Attempt attempt, String resource) {
    return Long.toString(Math.ceilDiv(attempt.resources().get(resource), Resources.WHOLE));
  }

  /** The entry of a member that has ended is empty. */
  private static Function<ActiveTask, String> seated(Function<Attempt, String> entry) {
    return task ->
        Optional.ofNullable(task.attempt()).map(ActiveAttempt::attempt).map(entry).orElse("");
  }

  private static String join(List<ActiveTask> members, Function<ActiveTask, String> entry) {
    return members.stream().map(entry).collect(Collectors.joining(","));
  }
}
