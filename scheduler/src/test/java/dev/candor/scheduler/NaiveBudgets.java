package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.budget.Renewal;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out every budget from the history of attempts alone, by the manual's words. */
final class NaiveBudgets {
  /** One that has ended, and for how long of its run it is charged unless that is forgiven. */
  private record Ended(Job job, Attempt attempt, long millis, List<?> run) {}

  /** One budget: a queue's, or with a user that of one user there. */
  private record Purse(String queue, String user, Allotment budget) {
    boolean pays(Job job) {
      return (job.queue() + ".").startsWith(queue + ".")
          && (user == null || user.equals(job.user()));
    }
  }

  private final Rig rig;
  private final Map<AttemptId, Ended> history = new LinkedHashMap<>();
  private final Set<List<?>> forgiven = new HashSet<>();
  private int restarts;

  NaiveBudgets(Rig rig) {
    this.rig = rig;
  }

  void restarted() {
    restarts++;
  }

  void event(Event event) {
    if (event instanceof Event.AttemptEnded ended && rig.config.hasBudgets()) {
      AttemptId id = ended.attempt().id();
      List<?> run =
          ended.job().spec().options().gang()
              ? List.of(id.job(), id.number(), restarts)
              : List.of(id);
      Termination end = ended.outcome().termination();
      // No attempt here saves a checkpoint, so a preemption loses all.
      long millis =
          end.isDisplacement()
              ? 0
              : Math.min(
                  ended.at() - ended.attempt().startedAt(),
                  length(ended.job().spec().group(id.task()).timeLimit()));
      history.put(id, new Ended(ended.job(), ended.attempt(), millis, run));
      if (end == Termination.NODE_LOST
          || end == Termination.DRAINED
          || ended.outcome().missing() != null) {
        forgiven.add(run);
      }
    } else if (event instanceof Event.Judged judged
        && judged.verdict().blame() == Blame.NODE
        && history.containsKey(judged.attempt())) {
      forgiven.add(history.get(judged.attempt()).run());
    }
  }

  private static long length(Duration limit) {
    return limit == null ? Durations.LONGEST.toMillis() : limit.toMillis();
  }

  static ResourceSeconds cost(Resources held, Duration limit) {
    return ResourceSeconds.of(held, length(limit));
  }

  boolean binds(Job job) {
    return purses(job.user()).anyMatch(purse -> purse.pays(job));
  }

  boolean affords(Job job, ResourceSeconds cost) {
    return purses(job.user())
        .filter(purse -> purse.pays(job))
        .allMatch(purse -> isWithin(purse, spent(purse).plus(held(purse)).plus(cost), cost));
  }

  private static boolean isWithin(Purse purse, ResourceSeconds use, ResourceSeconds asked) {
    return purse.budget().hours().names().stream()
        .allMatch(
            name ->
                asked.get(name).signum() == 0
                    || use.get(name).compareTo(purse.budget().total().get(name)) <= 0);
  }

  private Stream<Purse> purses(String user) {
    return rig.config
        .allQueues()
        .flatMap(
            queue ->
                Stream.of(
                    new Purse(queue.path(), null, queue.limit().budget()),
                    new Purse(queue.path(), user, queue.users().of(rig.person(user)).budget())))
        .filter(purse -> purse.budget() != null);
  }

  private boolean counts(Purse purse, Job job, Attempt attempt) {
    Renewal per = purse.budget().per();
    return purse.pays(job)
        && per.start(attempt.startedAt() + rig.origin) == per.start(rig.now + rig.origin);
  }

  private ResourceSeconds spent(Purse purse) {
    return history.values().stream()
        .filter(
            ended -> counts(purse, ended.job(), ended.attempt()) && !forgiven.contains(ended.run()))
        .map(ended -> ResourceSeconds.of(ended.attempt().resources(), ended.millis()))
        .reduce(ResourceSeconds.NONE, ResourceSeconds::plus);
  }

  private ResourceSeconds held(Purse purse) {
    ResourceSeconds held = ResourceSeconds.NONE;
    for (LiveState.LiveAttempt live : rig.tables.attempts.values()) {
      Attempt attempt = live.attempt();
      Job job = rig.tables.jobs.get(attempt.id().job());
      if (counts(purse, job, attempt)) {
        held =
            held.plus(cost(attempt.resources(), job.spec().group(attempt.id().task()).timeLimit()));
      }
    }
    return held;
  }

  /** For a run in which every budget has been there from the start, and none is lowered. */
  void check() {
    if (!rig.auditsBudgets) {
      return;
    }
    List<BudgetView> views =
        rig.inspect().queues().stream().flatMap(queue -> queue.budgets().stream()).toList();
    for (Purse purse : Stream.of("u0", "u1", "u2").flatMap(this::purses).distinct().toList()) {
      ResourceSeconds use = spent(purse).plus(held(purse));
      assertThat(isWithin(purse, use, use)).as("%s is passed by %s", purse, use).isTrue();
      Optional<BudgetView> view =
          views.stream()
              .filter(
                  each ->
                      each.queue().equals(purse.queue())
                          && Objects.equals(each.user(), purse.user()))
              .findAny();
      for (String name : purse.budget().hours().names()) {
        assertThat(view.map(each -> each.spent().get(name)).orElse(BigDecimal.ZERO))
            .as("what is spent of %s", purse)
            .isEqualByComparingTo(spent(purse).get(name));
        assertThat(view.map(each -> each.held().get(name)).orElse(BigDecimal.ZERO))
            .as("what is held of %s", purse)
            .isGreaterThanOrEqualTo(held(purse).get(name));
      }
    }
  }
}
