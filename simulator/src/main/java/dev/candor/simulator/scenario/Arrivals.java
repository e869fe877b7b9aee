package dev.candor.simulator.scenario;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Dependency;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;

/** Puts jobs in order of arrival. As on a real cluster, a dependency must have been submitted. */
public final class Arrivals {
  private Arrivals() {}

  public static List<SimulatedJob> inOrder(Map<String, SimulatedJob> byName) {
    Map<String, SimulatedJob> arrived = new LinkedHashMap<>();
    for (SimulatedJob next :
        byName.values().stream().sorted(Comparator.comparingLong(SimulatedJob::at)).toList()) {
      // A dependency that arrives at the same instant may be listed later.
      SequencedSet<String> path = new LinkedHashSet<>(List.of(next.spec().name()));
      while (!path.isEmpty()) {
        SimulatedJob job = requireNonNull(byName.get(path.getLast()));
        Optional<Dependency> missing =
            job.spec().after().stream()
                .filter(other -> !arrived.containsKey(other.job()))
                .findFirst();
        if (missing.isEmpty()) {
          arrived.putIfAbsent(path.removeLast(), job);
        } else if (!path.add(checked(job, missing.get(), byName))) {
          throw new InvalidInput(
              job.line(),
              missing.get().condition().key()
                  + ": these jobs would wait for each other in a circle: "
                  + Words.list(path));
        }
      }
    }
    return List.copyOf(arrived.values());
  }

  private static String checked(
      SimulatedJob job, Dependency other, Map<String, SimulatedJob> byName) {
    String name = other.job();
    SimulatedJob dependency = byName.get(name);
    if (dependency == null) {
      throw new InvalidInput(
          job.line(),
          other.condition().key()
              + ": no job is named "
              + Words.quote(name)
              + "; "
              + Words.suggest(name, byName.keySet()));
    }
    if (dependency.at() > job.at()) {
      throw new InvalidInput(
          job.line(),
          "%s: job %s arrives later than this one, at %s"
              .formatted(
                  other.condition().key(), Words.quote(name), Durations.format(dependency.at())));
    }
    return name;
  }
}
