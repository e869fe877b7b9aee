package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.TaskGroup;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.Topology;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Which job a pod belongs to, as its labels and annotations say.
 *
 * @param key the same for the pods of one job
 * @param taskGroup its own, or empty
 * @param taskGroups of a gang that it declares in YuniKorn's way
 * @param soft whether that gang's pods go one by one once it has waited for room until its timeout
 * @param podGroup the name of its coscheduling gang, or empty
 * @param minAvailable that gang's size, if a label gives it
 */
public record Membership(
    String key,
    String name,
    @Nullable String queue,
    boolean service,
    String taskGroup,
    List<TaskGroup> taskGroups,
    Duration timeout,
    boolean soft,
    String podGroup,
    @Nullable Integer minAvailable,
    @Nullable Topology topology) {
  private static final String YUNIKORN = "yunikorn.apache.org/";
  private static final String KUEUE = "kueue.x-k8s.io/";
  private static final String OLD_POD_GROUP = "pod-group.scheduling.sigs.k8s.io/";
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(15);
  private static final int LONGEST_NAME = 100;
  private static final int MOST_TASK_GROUPS = 64;

  /**
   * Reads a pod.
   *
   * @throws IllegalArgumentException with a message for the pod's owner
   */
  public static Membership of(Pod pod) {
    Meta meta = pod.metadata();
    String podGroup =
        first(
                meta,
                "scheduling.x-k8s.io/pod-group",
                "pod-group.scheduling.sigs.k8s.io",
                OLD_POD_GROUP + "name")
            .orElse("");
    Optional<String> named =
        podGroup.isEmpty()
            ? first(
                meta,
                "candor.dev/application",
                YUNIKORN + "app-id",
                "applicationId",
                "spark-app-selector")
            : Optional.of(podGroup);
    Optional<Meta.Owner> owner =
        meta.ownerReferences().stream().filter(Meta.Owner::controller).findFirst();
    String queue =
        first(meta, "candor.dev/queue")
            .or(() -> first(meta, YUNIKORN + "queue", "queue").map(Membership::queuePath))
            .orElse(null);
    boolean service =
        pod.spec().restartPolicy().equals("Always") && pod.spec().activeDeadlineSeconds() == null;
    List<TaskGroup> taskGroups = podGroup.isEmpty() ? declared(meta) : List.of();
    String taskGroup = title(first(meta, YUNIKORN + "task-group-name").orElse(""));
    // A job has one priority, and is a service or not. Only a gang must hold together whatever its
    // pods say.
    boolean gang = !podGroup.isEmpty() || !taskGroups.isEmpty() || !taskGroup.isEmpty();
    String key =
        String.join(
            " ",
            meta.namespace(),
            named
                .map(name -> (podGroup.isEmpty() ? "application " : "group ") + name)
                .orElseGet(() -> owner.map(Meta.Owner::uid).orElse(meta.uid()) + " " + queue),
            gang ? "gang" : pod.spec().priority() + (service ? " service" : ""));
    Map<String, String> parameters = parameters(meta);
    return new Membership(
        key,
        title(named.or(() -> owner.map(Meta.Owner::name)).orElse(meta.name())),
        queue,
        service,
        taskGroup,
        taskGroups,
        Optional.ofNullable(parameters.get("placeholderTimeoutInSeconds"))
            .map(text -> number("placeholderTimeoutInSeconds", text, Integer.MAX_VALUE))
            .filter(seconds -> seconds > 0)
            .map(Duration::ofSeconds)
            .orElse(USUAL_TIMEOUT),
        !"Hard".equalsIgnoreCase(parameters.get("gangSchedulingStyle")),
        podGroup,
        first(meta, OLD_POD_GROUP + "min-available")
            .filter(_ -> !podGroup.isEmpty())
            .map(text -> number("min-available", text, JobReader.MAX_GANG))
            .orElse(null),
        topology(meta));
  }

  private static @Nullable Topology topology(Meta meta) {
    return first(meta, KUEUE + "podset-required-topology")
        .map(Names::dotted)
        .map(Topology::within)
        .or(
            () ->
                first(meta, KUEUE + "podset-preferred-topology")
                    .map(Names::dotted)
                    .map(Topology::prefer))
        .orElse(null);
  }

  /** YuniKorn's paths begin at a root, and their letter case means nothing. */
  private static String queuePath(String path) {
    return path.strip().toLowerCase(Locale.ROOT).replaceFirst("^root\\.", "");
  }

  /** The value under the first of the keys that is a label or an annotation. */
  private static Optional<String> first(Meta meta, String... keys) {
    for (String key : keys) {
      String value = meta.labels().getOrDefault(key, meta.annotations().getOrDefault(key, ""));
      if (!value.isBlank()) {
        return Optional.of(value);
      }
    }
    return Optional.empty();
  }

  private static Map<String, String> parameters(Meta meta) {
    Map<String, String> parameters = new HashMap<>();
    first(meta, YUNIKORN + "schedulingPolicyParameters").stream()
        .flatMap(text -> Arrays.stream(text.split("\\s+", -1)))
        .map(pair -> pair.split("=", 2))
        .filter(sides -> sides.length == 2)
        .forEach(sides -> parameters.put(sides[0], sides[1]));
    return parameters;
  }

  private static int number(String what, String text, int most) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException(
          "%s: %s is not a whole number up to %s".formatted(what, Words.quote(text), most));
    }
    return Integer.parseInt(text);
  }

  static List<TaskGroup> declared(Meta meta) {
    return first(meta, YUNIKORN + "task-groups").map(Membership::taskGroups).orElse(List.of());
  }

  private static List<TaskGroup> taskGroups(String json) {
    String prefix = "its task-groups annotation ";
    TaskGroup[] groups;
    try {
      groups = KubeJson.MAPPER.readValue(json, TaskGroup[].class);
    } catch (JacksonException fault) {
      throw new IllegalArgumentException(
          prefix + "is not a JSON list of task groups: " + Words.quote(fault.getOriginalMessage()),
          fault);
    }
    if (groups == null
        || groups.length > MOST_TASK_GROUPS
        || Arrays.stream(groups)
            .anyMatch(group -> group == null || group.name().isEmpty() || group.minMember() < 0)
        || Arrays.stream(groups).map(group -> title(group.name())).distinct().count()
            < groups.length) {
      throw new IllegalArgumentException(
          prefix
              + "needs up to "
              + MOST_TASK_GROUPS
              + " groups, each with a name of its own and a minMember");
    }
    if (Arrays.stream(groups).mapToLong(TaskGroup::minMember).sum() > JobReader.MAX_GANG) {
      throw new IllegalArgumentException(
          prefix + "asks for more than the limit of " + JobReader.MAX_GANG + " members");
    }
    return Arrays.stream(groups).filter(group -> group.minMember() > 0).toList();
  }

  /** Annotations may hold anything. */
  static String title(String text) {
    String printable = Words.printable(text);
    return printable
        .codePoints()
        .limit(LONGEST_NAME)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
