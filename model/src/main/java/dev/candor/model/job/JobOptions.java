package dev.candor.model.job;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.task.Occasion;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.Warn;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a whole job. The store, the API, history and scenarios carry this record as one,
 * so a new option needs only its component here, and its line in {@link #read}. In what an earlier
 * version stored, it is null, false or 0.
 *
 * @param scratch whether its tasks run in scratch folders, and not in the submitter's
 * @param cleanEnv whether the submitter's variables stay behind; a file says the opposite
 * @param output an {@link OutputPattern}
 * @param indexes the numbers of its tasks, through its groups in order; null counts from 0
 * @param only those of its tasks that run, as in a retry; null for all
 * @param notBefore on the wall clock
 * @param interactive whether it lasts only as long as one client's main step
 * @param avoidNodes null for none
 * @param onlyNodes null for any
 * @param launcher whether only the gang's task 0 runs the command, while the rest hold room for it
 * @param once whether a task that is stopped or lost fails, where it would run again
 * @param hold whether it is on hold when it is submitted
 * @param taskIds whether the ids after its own are kept, as {@link dev.candor.model.task.TaskIds}
 *     for its tasks
 * @param cancelReleases whether a cancelled job also meets after_failure and after_start
 * @param anyDependency whether one of its dependencies is enough
 * @param notices what its user is to be told of; null for nothing. A file says {@code notify}
 * @param ramp whether it runs one task at first, and twice as many after each proof that they work
 */
public record JobOptions(
    boolean gang,
    boolean service,
    int priority,
    @Nullable Integer maxParallel,
    Duration retryDelay,
    Duration grace,
    OnDisconnect onDisconnect,
    boolean scratch,
    boolean cleanEnv,
    @Nullable String output,
    @Nullable Integer maxFailures,
    @Nullable TaskList indexes,
    @Nullable TaskList only,
    @Nullable Instant notBefore,
    @Nullable Warn warn,
    boolean interactive,
    boolean onePerNode,
    boolean exclusive,
    @Nullable List<String> avoidNodes,
    @Nullable List<String> onlyNodes,
    boolean launcher,
    boolean once,
    boolean hold,
    boolean taskIds,
    boolean cancelReleases,
    boolean anyDependency,
    @Nullable List<Occasion> notices,
    boolean ramp,
    @Nullable Topology topology) {
  private static final List<RecordComponent> COMPONENTS =
      List.of(JobOptions.class.getRecordComponents());

  /** As a job file spells them, in the order of the components. */
  public static final List<String> KEYS = COMPONENTS.stream().map(JobOptions::key).toList();

  public static final JobOptions DEFAULT = of(Map.of());

  public JobOptions {
    requireNonNull(retryDelay);
    requireNonNull(grace);
    requireNonNull(onDisconnect);
  }

  /** In a scenario, a moment is the time since its start. */
  static JobOptions read(Fields job, boolean simulated) {
    return new JobOptions(
        isSet(job, "gang"),
        isSet(job, "service"),
        job.get("priority").map(Value::priority).orElse(0),
        job.get("max_parallel").map(value -> value.integer(1, JobReader.MAX_TASKS)).orElse(null),
        job.get("retry_delay").map(Value::duration).orElse(Duration.ofSeconds(10)),
        job.get("grace").map(Value::duration).orElse(Duration.ofSeconds(30)),
        job.get("on_disconnect")
            .map(value -> value.choice(OnDisconnect.class))
            .orElse(OnDisconnect.PAUSE),
        isSet(job, "scratch"),
        !job.get("inherit_env").map(Value::truth).orElse(true),
        job.get("output").map(Value::text).orElse(null),
        job.get("max_failures").map(value -> value.integer(1, JobReader.MAX_TASKS)).orElse(null),
        job.get("indexes").map(TaskList::read).orElse(null),
        job.get("only").map(TaskList::read).orElse(null),
        job.get("not_before")
            .map(value -> simulated ? Instant.EPOCH.plus(value.duration()) : value.moment())
            .orElse(null),
        job.get("warn").map(Warn::read).orElse(null),
        isSet(job, "interactive"),
        isSet(job, "one_per_node"),
        isSet(job, "exclusive"),
        nodes(job, "avoid_nodes"),
        nodes(job, "only_nodes"),
        isSet(job, "launcher"),
        isSet(job, "once"),
        isSet(job, "hold"),
        isSet(job, "task_ids"),
        isSet(job, "cancel_releases"),
        isSet(job, "any_dependency"),
        occasions(job),
        isSet(job, "ramp"),
        job.get("topology").map(Topology::read).orElse(null));
  }

  private static @Nullable List<Occasion> occasions(Fields job) {
    List<Occasion> wanted =
        job.items("notify").stream()
            .map(word -> word.choice(Occasion.class))
            .distinct()
            .sorted()
            .toList();
    return wanted.isEmpty() ? null : wanted;
  }

  private static boolean isSet(Fields job, String key) {
    return job.get(key).map(Value::truth).orElse(false);
  }

  private static @Nullable List<String> nodes(Fields job, String key) {
    List<String> names =
        job.items(key).stream().map(name -> name.as(Names::dotted)).distinct().sorted().toList();
    if (names.isEmpty() && key.equals("only_nodes") && job.get(key).isPresent()) {
      throw job.place(key).invalid("names no node");
    }
    return names.isEmpty() ? null : names;
  }

  /** Reads what {@link #asWritten} gives. It skips the options of a later version. */
  public static JobOptions of(Map<String, ?> written) {
    List<Value> values =
        KEYS.stream()
            .filter(key -> written.get(key) != null)
            .map(key -> value(key, spell(requireNonNull(written.get(key)))))
            .toList();
    return read(new Fields(new Value.Mapping("", 0, values), KEYS), false);
  }

  private static Value value(String key, Object written) {
    return switch (written) {
      case Map<?, ?> parts ->
          new Value.Mapping(
              key,
              0,
              parts.entrySet().stream()
                  .map(part -> value(part.getKey().toString(), part.getValue()))
                  .toList());
      case List<?> items ->
          new Value.Sequence(key, 0, items.stream().map(item -> value(key, item)).toList());
      default -> new Value.Scalar(key, 0, written.toString());
    };
  }

  /** With another value under one of a job file's keys, or with null its default. */
  public JobOptions with(String key, @Nullable Object value) {
    if (!KEYS.contains(key)) {
      throw new IllegalStateException("no option is named " + key);
    }
    Map<String, @Nullable Object> written = new HashMap<>(asWritten());
    written.put(key, value);
    return of(written);
  }

  /** Those that have a value, as a job file would give them. */
  public Map<String, Object> asWritten() {
    Map<String, Object> written = new LinkedHashMap<>();
    for (int i = 0; i < KEYS.size(); i++) {
      try {
        Object value = COMPONENTS.get(i).getAccessor().invoke(this);
        if (value != null) {
          written.put(KEYS.get(i), spell(value));
        }
      } catch (ReflectiveOperationException impossible) {
        throw new LinkageError("a record's accessor failed", impossible);
      }
    }
    written.put("inherit_env", !cleanEnv);
    return written;
  }

  /** The numbers of the tasks that run, in a job whose groups count so many. */
  public TaskList tasks(int count) {
    return only != null ? only : indexes != null ? indexes : TaskList.ofCount(count);
  }

  /** Without what only the owner and admins may read. */
  public JobOptions forOthers() {
    return output == null ? this : with("output", null);
  }

  private static String key(RecordComponent option) {
    return option
        .getName()
        .replace("clean", "inherit")
        .replace("notices", "notify")
        .replaceAll("[A-Z]", "_$0")
        .toLowerCase(Locale.ROOT);
  }

  private static Object spell(Object value) {
    return switch (value) {
      case Duration time -> Durations.exact(time.toMillis());
      case Coded coded -> coded.code();
      case List<?> items -> items.stream().map(JobOptions::spell).toList();
      case Warn warn -> warn.asWritten();
      case Topology topology -> topology.asWritten();
      case TaskList _, Instant _ -> value.toString();
      default -> value;
    };
  }
}
