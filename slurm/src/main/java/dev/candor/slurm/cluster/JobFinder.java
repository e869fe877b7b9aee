package dev.candor.slurm.cluster;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.RefusedException;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskIds;
import dev.candor.model.task.TaskList;
import java.net.HttpURLConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds jobs by Slurm's ids and filters. */
public record JobFinder(CandorClient client) {
  /**
   * Empty if there is no such job, or the array has none of those tasks. Only an array of gangs
   * gives several.
   */
  public List<FoundJob> find(JobRef ref) {
    return byId(ref.id())
        .map(
            found ->
                isFirstGang(found.job())
                    ? gangs(found.job(), ref.tasks())
                    : narrow(found, ref.tasks()))
        .orElse(List.of());
  }

  private static boolean isFirstGang(JobView job) {
    return GangElement.of(job).filter(element -> element.array().equals(job.id())).isPresent();
  }

  /** By index. An element that was retried counts by its last job. */
  private List<FoundJob> gangs(JobView first, @Nullable TaskList wanted) {
    SortedMap<Integer, FoundJob> byIndex = new TreeMap<>();
    for (FoundJob found :
        list(
            JobFilter.ALL
                .user(first.user())
                .name(first.name())
                .period(first.submittedAt(), null))) {
      GangElement.of(found.job())
          .filter(
              element ->
                  element.array().equals(first.id())
                      && (wanted == null || wanted.contains(element.index())))
          .ifPresent(element -> byIndex.putIfAbsent(element.index(), found));
    }
    return List.copyOf(byIndex.values());
  }

  private static List<FoundJob> narrow(FoundJob found, @Nullable TaskList wanted) {
    if (wanted == null) {
      return List.of(found);
    }
    TaskList own = found.job().taskNumbers();
    TaskList tasks =
        wanted.size() < own.size() ? wanted.filter(own::contains) : own.filter(wanted::contains);
    return found.isArray() && !tasks.isEmpty()
        ? List.of(new FoundJob(found.job(), tasks))
        : List.of();
  }

  private Optional<FoundJob> byId(String id) {
    try {
      return Optional.of(FoundJob.whole(client.job(id).value()));
    } catch (RefusedException refusal) {
      int status = refusal.problem().status();
      if (status != HttpURLConnection.HTTP_NOT_FOUND && status != HttpURLConnection.HTTP_GONE) {
        throw refusal;
      }
      return element(id);
    }
  }

  /** The ids of an array's elements follow the array's own. */
  private Optional<FoundJob> element(String id) {
    return client.jobs(JobFilter.ALL.upTo(id)).first(1).value().items().stream()
        .flatMap(
            job ->
                TaskIds.taskOf(
                        Long.parseLong(job.id()), FoundJob.whole(job).withIds(), Long.parseLong(id))
                    .stream()
                    .mapToObj(
                        task ->
                            new FoundJob(
                                client.job(job.id()).value(), TaskList.of(IntStream.of(task)))))
        .findFirst();
  }

  /**
   * Each job once, however many of its elements are named. Those that do not exist are left out.
   */
  public List<FoundJob> findAll(List<JobRef> refs) {
    Map<String, List<JobRef>> byId =
        refs.stream()
            .collect(Collectors.groupingBy(JobRef::id, LinkedHashMap::new, Collectors.toList()));
    Map<String, FoundJob> found = new LinkedHashMap<>();
    byId.forEach(
        (id, same) ->
            find(new JobRef(
                    id,
                    union(same.stream().map(ref -> Optional.ofNullable(ref.tasks())).toList()),
                    null))
                .forEach(
                    one ->
                        found.merge(
                            one.job().id(),
                            one,
                            (first, _) ->
                                new FoundJob(
                                    first.job(),
                                    union(
                                        List.of(
                                            Optional.ofNullable(first.tasks()),
                                            Optional.ofNullable(one.tasks())))))));
    return List.copyOf(found.values());
  }

  /** Where none are named, all are meant. */
  private static @Nullable TaskList union(List<Optional<TaskList>> lists) {
    return lists.contains(Optional.<TaskList>empty())
        ? null
        : TaskList.of(
            lists.stream().flatMapToInt(list -> list.orElseThrow().numbers()).sorted().distinct());
  }

  public List<FoundJob> list(JobFilter filter) {
    return client.jobs(filter).all().value().items().stream().map(FoundJob::whole).toList();
  }

  public static JobFilter live() {
    return JobFilter.ALL.states(List.of(JobState.WAITING, JobState.RUNNING));
  }
}
