package dev.candor.server.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.store.Inherited;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What the live jobs have inherited. Equal inheritances are one, and so are equal variables, since
 * a workflow tool submits thousands of jobs that differ in one variable or none.
 */
public final class Inheritances {

  /** A thing and the number of its users. */
  private static final class Shared<T> {
    final T value;
    int users;

    Shared(T value) {
      this.value = value;
    }
  }

  private final Map<String, Shared<Inheritance>> byId = new HashMap<>();
  private final Map<Inheritance, String> ids = new HashMap<>();
  private final Map<Map.Entry<String, String>, Shared<Inherited.Variable>> variables =
      new HashMap<>();
  private final long epoch;
  private final Consumer<Write> writes;
  private long added;
  private long lastVariable;

  public Inheritances(Loaded loaded, Consumer<Write> writes) {
    this.epoch = loaded.epoch();
    this.writes = writes;
    Map<Long, Shared<Inherited.Variable>> stored = new HashMap<>();
    for (Inherited.Variable variable : loaded.inherited().variables()) {
      stored.put(variable.id(), index(variable));
    }
    for (Inherited.Setting setting : loaded.inherited().settings()) {
      index(
          setting, setting.variables().stream().map(id -> requireNonNull(stored.get(id))).toList());
    }
    loaded
        .state()
        .jobs()
        .forEach(live -> shared(live.job().submitter()).ifPresent(shared -> shared.users++));
    // An inheritance that no job uses belonged to a damaged job.
    byId.values().stream()
        .filter(shared -> shared.users == 0)
        .toList()
        .forEach(shared -> delete(shared.value));
  }

  /** Submits jobs under the inheritance's id. Nothing is kept if they are refused. */
  public List<Job> share(Inheritance inheritance, Function<String, List<Job>> submit) {
    String id = Objects.requireNonNullElseGet(ids.get(inheritance), () -> epoch + "-" + ++added);
    List<Job> jobs = submit.apply(id);
    if (!byId.containsKey(id)) {
      add(id, inheritance);
    }
    requireNonNull(byId.get(id)).users += jobs.size();
    return jobs;
  }

  private void add(String id, Inheritance inheritance) {
    List<Shared<Inherited.Variable>> all = new ArrayList<>();
    List<Inherited.Variable> fresh = new ArrayList<>();
    for (Map.Entry<String, String> pair : inheritance.env().entrySet()) {
      Shared<Inherited.Variable> variable = variables.get(pair);
      if (variable == null) {
        variable = index(new Inherited.Variable(lastVariable + 1, pair.getKey(), pair.getValue()));
        fresh.add(variable.value);
      }
      all.add(variable);
    }
    Inherited.Setting setting =
        new Inherited.Setting(
            id,
            inheritance.withEnv(new TreeMap<>()),
            all.stream().map(variable -> variable.value.id()).toList());
    index(setting, all);
    writes.accept(new Write.InheritanceAdded(setting, fresh));
  }

  private Shared<Inherited.Variable> index(Inherited.Variable variable) {
    Shared<Inherited.Variable> shared = new Shared<>(variable);
    variables.put(Map.entry(variable.name(), variable.value()), shared);
    lastVariable = Math.max(lastVariable, variable.id());
    return shared;
  }

  private void index(Inherited.Setting setting, List<Shared<Inherited.Variable>> own) {
    SortedMap<String, String> env = new TreeMap<>();
    for (Shared<Inherited.Variable> variable : own) {
      variable.users++;
      env.put(variable.value.name(), variable.value.value());
    }
    Inheritance inheritance = setting.rest().withEnv(env);
    byId.put(setting.id(), new Shared<>(inheritance));
    ids.put(inheritance, setting.id());
  }

  /** The one that a live job's submitter names. */
  public Inheritance get(String id) {
    return requireNonNull(byId.get(id)).value;
  }

  /** Deletes what only the jobs that have just ended had. */
  public void release(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.JobEnded(JobStatus status)) {
        shared(status.job().submitter())
            .filter(shared -> --shared.users == 0)
            .ifPresent(shared -> delete(shared.value));
      }
    }
  }

  private void delete(Inheritance inheritance) {
    String id = requireNonNull(ids.remove(inheritance));
    byId.remove(id);
    List<Long> unused = new ArrayList<>();
    for (Map.Entry<String, String> pair : inheritance.env().entrySet()) {
      Shared<Inherited.Variable> variable = requireNonNull(variables.get(pair));
      if (--variable.users == 0) {
        variables.remove(pair);
        unused.add(variable.value.id());
      }
    }
    writes.accept(new Write.InheritanceDeleted(id, unused));
  }

  private Optional<Shared<Inheritance>> shared(Submitter submitter) {
    return Optional.ofNullable(submitter.inheritance()).map(byId::get);
  }
}
