package dev.candor.slurm.cluster;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskIds;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Slurm calls a job: one of Candor's, one task of an array, or all of its tasks that are alike
 * in never having run.
 *
 * @param tasks null unless it is part of an array of tasks
 * @param rawId an integer, which for one element of an array is its own
 * @param run the attempts of its present or last run, by task; none while it waits
 */
public record JobRecord(
    JobView job,
    @Nullable TaskList tasks,
    long rawId,
    SlurmState state,
    List<AttemptView> run,
    int restarts) {
  /** Such as 41, 41_7 or 41_[8-20%4]. */
  public String id() {
    TaskList indexes = elementIndexes();
    return indexes == null
        ? job.id()
        : arrayId() + "_" + (indexes.size() == 1 ? indexes() : "[" + indexes() + "]");
  }

  /** Its own id, if it is no part of an array. */
  public String arrayId() {
    return GangElement.of(job).map(GangElement::array).orElse(job.id());
  }

  /** Null unless it is part of an array. */
  public @Nullable TaskList elementIndexes() {
    return GangElement.of(job)
        .map(element -> TaskList.of(IntStream.of(element.index())))
        .orElse(tasks);
  }

  public String indexes() {
    TaskList indexes = elementIndexes();
    Object most = job.options().get("max_parallel");
    return indexes == null
        ? "N/A"
        : indexes + (most == null || indexes.size() == 1 ? "" : "%" + most);
  }

  public List<String> nodes() {
    return run.stream().map(AttemptView::node).distinct().toList();
  }

  public String nodelist() {
    return Hostlist.compress(nodes());
  }

  public int nodeCount() {
    return !run.isEmpty() ? nodes().size() : job.gang() ? job.tasks().total() : 1;
  }

  public JobView.Group group() {
    return tasks == null || job.groups().size() == 1
        ? job.groups().getFirst()
        : job.groupOf(tasks.get(0));
  }

  public Resources asked() {
    return !job.gang()
        ? group().resources()
        : job.groups().stream()
            .flatMap(group -> Collections.nCopies(group.count(), group.resources()).stream())
            .reduce(Resources.NONE, Resources::plus);
  }

  /** What it holds or held, or else asks for. */
  public Resources resources() {
    return run.stream().map(AttemptView::resources).reduce(Resources::plus).orElseGet(this::asked);
  }

  public Optional<Duration> timeLimit() {
    return Optional.ofNullable(group().timeLimitSeconds())
        .map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
  }

  public @Nullable Instant start() {
    return run.isEmpty() ? null : run.getFirst().startedAt();
  }

  /** Null until it has ended, and for an element that was cancelled while the rest goes on. */
  public @Nullable Instant end() {
    return state.isLive() ? null : run.isEmpty() ? job.endedAt() : run.getFirst().endedAt();
  }

  /** Its end, or while it runs that of its time limit. */
  public @Nullable Instant expectedEnd() {
    Instant start = start();
    return state.isLive() && start != null ? timeLimit().map(start::plus).orElse(null) : end();
  }

  public Duration elapsed(Instant now) {
    Instant start = start();
    Instant end = Objects.requireNonNullElse(end(), now);
    return start == null || end.isBefore(start) ? Duration.ZERO : Duration.between(start, end);
  }

  /** Its script's code and signal, like 2:0. */
  public String exitCode() {
    return run.isEmpty() || state.isLive()
        ? "0:0"
        : state == SlurmState.OUT_OF_MEMORY
            ? "0:125"
            : Objects.requireNonNullElse(
                    run.getFirst().exitCode(),
                    run.getFirst().termination() == Termination.LAUNCH_FAILED ? 1 : 0)
                + ":"
                + Objects.requireNonNullElse(run.getFirst().signal(), 0);
  }

  public String reason() {
    JobView.Waiting waiting = job.waiting();
    return switch (state) {
      case PENDING -> waiting == null ? "None" : SlurmState.reason(waiting.reason());
      case TIMEOUT -> "TimeLimit";
      case OUT_OF_MEMORY -> "OutOfMemory";
      case NODE_FAIL -> "NodeDown";
      case FAILED ->
          run.isEmpty() || run.getFirst().termination() == Termination.LAUNCH_FAILED
              ? "JobLaunchFailure"
              : "NonZeroExitCode";
      default -> "None";
    };
  }

  /** Candor's own sentence on why it waits or ended. */
  public Optional<String> explanation() {
    JobView.Waiting waiting = job.waiting();
    return Optional.ofNullable(
        state == SlurmState.PENDING && waiting != null
            ? waiting.reason().code() + ": " + waiting.message()
            : state.isLive() || state == SlurmState.COMPLETED
                ? null
                : job.gang() || run.isEmpty() ? job.message() : run.getFirst().message());
  }

  public Optional<String> label(String key) {
    return Optional.ofNullable(job.labels().get(key));
  }

  /** The nodes under one of the job's options. */
  public Optional<String> listed(String option) {
    return job.options().get(option) instanceof List<?> names
        ? Optional.of(
            Hostlist.compress(
                names.stream().map(Object::toString).sorted(Names.NATURAL_ORDER).toList()))
        : Optional.empty();
  }

  public Optional<String> features() {
    return Site.features(group().nodeSelector()).keySet().stream()
        .reduce((one, other) -> one + "&" + other);
  }

  /** Only for its owner and admins. */
  public Optional<String> command() {
    return Optional.ofNullable(group().command())
        .map(
            words ->
                String.join(
                    " ",
                    words.subList(words.indexOf(FoundJob.SUPERVISOR) == 0 ? 1 : 0, words.size())));
  }

  /** In Slurm's words, what it still waits for. */
  public String dependencies() {
    JobView.Waiting waiting = job.waiting();
    boolean unmet =
        waiting != null
            && job.startedAt() == null
            && waiting.reason().has(WaitReason.Trait.NOT_READY);
    return !unmet || job.dependencies().isEmpty()
        ? "(null)"
        : job.dependencies().stream()
            .map(JobRecord::dependency)
            .collect(Collectors.joining(FoundJob.whole(job).isSet("any_dependency") ? "?" : ","));
  }

  private static String dependency(Dependency other) {
    return switch (other.condition()) {
          case SUCCESS -> "afterok:";
          case END -> "afterany:";
          case FAILURE -> "afternotok:";
          case START -> "after:";
          case EACH -> "aftercorr:";
        }
        + other.job()
        + (other.task() == null ? "" : "_" + other.task())
        + (other.delayMillis() == 0 ? "" : "+" + Math.ceilDiv(other.delayMillis(), 60_000))
        + "(unfulfilled)";
  }

  /** One for each of its tasks. */
  public Stream<JobRecord> elements() {
    if (tasks == null || tasks.size() == 1) {
      return Stream.of(this);
    }
    TaskList withIds = FoundJob.whole(job).withIds();
    return tasks
        .numbers()
        .mapToObj(
            task ->
                new JobRecord(
                    job,
                    TaskList.of(IntStream.of(task)),
                    rawId(job, withIds, task),
                    state,
                    run,
                    restarts));
  }

  static long rawId(JobView job, TaskList withIds, int task) {
    return withIds.isEmpty()
        ? Long.parseLong(job.id())
        : TaskIds.of(Long.parseLong(job.id()), withIds, task);
  }
}
