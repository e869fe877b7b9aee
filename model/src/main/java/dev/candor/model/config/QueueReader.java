package dev.candor.model.config;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Fields;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the tree of queues. */
final class QueueReader {
  private static final double LIGHTEST = 0.001;
  private static final double HEAVIEST = 1_000_000;
  private static final List<String> KEYS =
      List.of(
          "weight",
          "guarantee",
          "max",
          "user_max",
          "max_running_jobs",
          "user_max_running_jobs",
          "budget",
          "user_budget",
          "users",
          "admins",
          "order",
          "pool",
          "default_resources",
          "quantum",
          "whole_nodes",
          "preemptible",
          "scavenger",
          "submitters",
          "max_priority",
          "default_time_limit",
          "max_time_limit",
          "max_grace",
          "idle_gpus",
          "queues");

  private final Set<String> pools;
  private final Map<String, Fields> places = new HashMap<>();

  QueueReader(Set<String> pools) {
    this.pools = pools;
  }

  List<QueueConfig> read(List<Value> members) {
    List<QueueConfig> queues =
        members.stream().map(member -> queue(member, "", QueueTerms.DEFAULTS)).toList();
    GuaranteeCheck.check(queues, path -> requireNonNull(places.get(path)).place("guarantee"));
    return queues;
  }

  private QueueConfig queue(Value value, String prefix, QueueTerms inherited) {
    String path = prefix + value.keyAs(Names::word);
    if (path.length() > Names.LONGEST_PATH) {
      throw value.invalid(
          "a queue's whole path may have at most " + Names.LONGEST_PATH + " characters");
    }
    Fields queue = new Fields(value, KEYS);
    places.put(path, queue);
    if (places.size() > Config.MAX_QUEUES) {
      throw value.invalid("more than the limit of " + Config.MAX_QUEUES + " queues");
    }
    QueueTerms terms = terms(queue, inherited);
    return new QueueConfig(
        path,
        queue.get("weight").map(weight -> weight(weight, path)).orElse(1.0),
        queue.get("guarantee").map(Portion::read).orElse(Portion.NONE),
        Limit.read(queue, "", Limit.NONE),
        UserLimits.read(queue, List.of("max", "max_running_jobs", "budget")),
        queue.get("admins").map(QueueReader::people).orElse(List.of()),
        terms,
        queue.members("queues").stream().map(child -> queue(child, path + ".", terms)).toList());
  }

  static List<String> people(Value list) {
    return list.items().stream().map(name -> name.as(Person::userOrGroup)).toList();
  }

  private static double weight(Value value, String path) {
    String text = value.text().strip();
    double weight = text.matches("\\d{1,12}(\\.\\d{1,12})?") ? Double.parseDouble(text) : 0;
    if (weight < LIGHTEST || weight > HEAVIEST) {
      throw value.invalid(
          "queue %s needs a number from 0.001 to 1000000, not %s"
              .formatted(path, Words.quote(text)));
    }
    return weight;
  }

  private QueueTerms terms(Fields queue, QueueTerms inherited) {
    Duration usual =
        queue
            .get("default_time_limit")
            .map(Value::positiveDuration)
            .orElse(inherited.defaultTimeLimit());
    Duration longest =
        queue.get("max_time_limit").map(Value::positiveDuration).orElse(inherited.maxTimeLimit());
    if (usual != null && longest != null && usual.compareTo(longest) > 0) {
      throw queue
          .get("default_time_limit")
          .orElse(queue.place("max_time_limit"))
          .invalid(
              "the default time limit, %s, is above the maximum, %s"
                  .formatted(
                      Durations.format(usual.toMillis()), Durations.format(longest.toMillis())));
    }
    boolean preemptible =
        queue.get("preemptible").map(Value::truth).orElse(inherited.preemptible());
    if (preemptible && !inherited.preemptible()) {
      throw queue
          .place("preemptible")
          .invalid(
              "a queue above this one is not preemptible, and that applies to every queue beneath it");
    }
    return new QueueTerms(
        queue.get("order").map(order -> order.choice(QueueOrder.class)).orElse(inherited.order()),
        queue.get("pool").map(this::pool).orElse(inherited.pool()),
        queue
            .get("default_resources")
            .map(given -> defaultResources(given, inherited))
            .orElse(inherited.defaultResources()),
        queue.get("quantum").map(QueueReader::quantum).orElse(inherited.quantum()),
        queue.get("whole_nodes").map(Value::truth).orElse(inherited.wholeNodes()),
        preemptible,
        isScavenger(queue, inherited, preemptible),
        queue.get("submitters").map(QueueReader::people).orElse(inherited.submitters()),
        queue.get("max_priority").map(Value::priority).orElse(inherited.maxPriority()),
        usual,
        longest,
        queue.get("max_grace").map(Value::duration).orElse(inherited.maxGrace()),
        queue
            .get("idle_gpus")
            .map(IdleGpus::read)
            .orElse(Optional.ofNullable(inherited.idleGpus()))
            .orElse(null));
  }

  private static boolean isScavenger(Fields queue, QueueTerms inherited, boolean preemptible) {
    boolean scavenger = queue.get("scavenger").map(Value::truth).orElse(inherited.scavenger());
    if (inherited.scavenger() && !scavenger) {
      throw queue
          .place("scavenger")
          .invalid(
              "a queue above this one is a scavenger, and that applies to every queue beneath it");
    }
    if (scavenger && (!preemptible || queue.get("guarantee").isPresent())) {
      throw queue
          .get("guarantee")
          .or(() -> queue.get("preemptible"))
          .orElse(queue.place("scavenger"))
          .invalid(
              "a scavenger gives way to every other job, so it must be preemptible and have no guarantee");
    }
    return scavenger;
  }

  private String pool(Value value) {
    String name = value.text();
    if (!pools.contains(name)) {
      throw value.invalid(
          "unknown pool "
              + Words.quote(name)
              + "; "
              + (pools.isEmpty() ? "define it under \"pools\"" : Words.suggest(name, pools)));
    }
    return name;
  }

  /** Each resource passes down by itself, and 0 takes one away. */
  private static Resources defaultResources(Value value, QueueTerms inherited) {
    Resources defaults =
        inherited.defaultResources().overriddenBy(value.resources()).withoutZeros();
    try {
      return defaults.isEmpty() ? defaults : defaults.checkedRequest();
    } catch (IllegalArgumentException fault) {
      throw new InvalidInput(value.line(), "default_" + fault.getMessage());
    }
  }

  private static Resources quantum(Value value) {
    Resources quantum = value.resources().withoutZeros();
    long gpu = quantum.get(Resources.GPU);
    if (gpu > 0 && gpu % Resources.WHOLE != 0 && Resources.WHOLE % gpu != 0) {
      throw value.invalid("gpu must divide one device evenly, or be a whole number of devices");
    }
    return quantum;
  }
}
