package dev.candor.scheduler;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobSpec;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.IntStream;

/** Turns the dependencies of jobs submitted together into ids, and refuses a cycle among them. */
final class Dependencies {
  private final List<JobSpec> specs;
  private final long firstId;
  private final Cluster cluster;
  private final Map<Long, EndedJob> ended;
  private final Map<String, List<Integer>> byName = new LinkedHashMap<>();

  Dependencies(Cluster cluster, List<JobSpec> specs, long firstId, Map<Long, EndedJob> ended) {
    this.specs = specs;
    this.firstId = firstId;
    this.cluster = cluster;
    this.ended = ended;
    // A lone job's name is no use to itself, and must not hide the job of that id.
    for (int i = 0; i < specs.size() && specs.size() > 1; i++) {
      byName.computeIfAbsent(specs.get(i).name(), _ -> new ArrayList<>()).add(i);
    }
  }

  List<List<Long>> resolve() {
    List<List<Long>> after =
        IntStream.range(0, specs.size())
            .mapToObj(
                job ->
                    specs.get(job).after().stream()
                        .map(dependency -> resolve(job, dependency))
                        .toList())
            .toList();
    refuseCycle(after);
    return after;
  }

  private long resolve(int job, Dependency dependency) {
    long id = id(job, dependency.job(), dependency.condition().key());
    Integer one = dependency.task();
    if (one != null || dependency.condition() == Dependency.Condition.EACH) {
      String key = dependency.condition().key();
      Message other =
          id < firstId ? Message.job(id) : Message.join("job ", Words.quote(dependency.job()));
      tasksOf(id, job, key)
          .firstLacking(one == null ? specs.get(job).tasks() : TaskList.of(IntStream.of(one)))
          .ifPresent(
              task -> {
                throw new Refusal(
                    Refusal.Kind.INVALID,
                    job,
                    key,
                    Message.format(
                        "%s has no task %s%s",
                        other,
                        task,
                        one == null ? " for the same task of this job to follow" : ""));
              });
    }
    return id;
  }

  private TaskList tasksOf(long id, int asker, String key) {
    if (id >= firstId) {
      return specs.get((int) (id - firstId)).tasks();
    }
    ActiveJob live = cluster.job(id).orElse(null);
    if (live == null) {
      return past(id).orElseThrow().tasks();
    }
    if (!live.lifecycle().ownsTasks() || !live.tasks().knowsWhichFailed()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          asker,
          key,
          Message.format(
              "%s %s; submit once it has ended, or use after with the whole job",
              live.mention(),
              live.lifecycle().ownsTasks()
                  ? "began before an upgrade, and has no list of its failed tasks"
                  : "is made of pods"));
    }
    return live.spec().tasks();
  }

  private Optional<EndedJob> past(long id) {
    return Optional.ofNullable(ended.get(id)).or(() -> cluster.jobs().justEnded(id, cluster.now()));
  }

  private long id(int job, String word, String key) {
    List<Integer> named = byName.getOrDefault(word, List.of());
    if (named.size() == 1) {
      return firstId + named.getFirst();
    }
    if (named.size() > 1) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          job,
          key,
          "%s jobs here are named %s; give them different names"
              .formatted(named.size(), Words.quote(word)));
    }
    if (!word.matches("\\d{1,18}")) {
      String advice =
          byName.isEmpty()
              ? "for a job that was submitted earlier, give its id"
              : Words.suggest(word, byName.keySet());
      throw new Refusal(
          Refusal.Kind.INVALID,
          job,
          key,
          "no job here is named " + Words.quote(word) + "; " + advice);
    }
    if (cluster.job(Long.parseLong(word)).isEmpty() && past(Long.parseLong(word)).isEmpty()) {
      throw new Refusal(
          Refusal.Kind.UNKNOWN_DEPENDENCY,
          job,
          key,
          Message.join("there is no ", Message.job(Long.parseLong(word))));
    }
    return Long.parseLong(word);
  }

  /** Peels off the jobs that wait for nothing here. Whatever remains leads into a cycle. */
  private void refuseCycle(List<List<Long>> after) {
    int[] awaited = new int[specs.size()];
    Map<Integer, List<Integer>> dependents = new HashMap<>();
    Deque<Integer> free = new ArrayDeque<>();
    for (int job = 0; job < specs.size(); job++) {
      for (int other : here(after.get(job))) {
        awaited[job]++;
        dependents.computeIfAbsent(other, _ -> new ArrayList<>()).add(job);
      }
      if (awaited[job] == 0) {
        free.add(job);
      }
    }
    while (!free.isEmpty()) {
      for (int dependent : dependents.getOrDefault(free.removeFirst(), List.of())) {
        if (--awaited[dependent] == 0) {
          free.add(dependent);
        }
      }
    }
    IntStream.range(0, specs.size())
        .filter(job -> awaited[job] > 0)
        .findFirst()
        .ifPresent(
            stuck -> {
              SequencedSet<Integer> walked = new LinkedHashSet<>();
              int job = stuck;
              while (walked.add(job)) {
                job =
                    here(after.get(job)).stream()
                        .filter(other -> awaited[other] > 0)
                        .findFirst()
                        .orElseThrow();
              }
              int start = job;
              List<String> names =
                  walked.stream()
                      .dropWhile(member -> member != start)
                      .map(member -> specs.get(member).name())
                      .toList();
              throw new Refusal(
                  Refusal.Kind.INVALID,
                  start,
                  "after",
                  "these jobs would wait for each other in a circle: " + Words.list(names));
            });
  }

  private List<Integer> here(List<Long> ids) {
    return ids.stream().filter(id -> id >= firstId).map(id -> (int) (id - firstId)).toList();
  }
}
