package dev.candor.slurm.control;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.model.api.JobView;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.GangElement;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code scontrol update}, of a job or of nodes. */
record Update(Session session, Map<String, String> values) {
  static Update of(Session session, List<String> words) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Iterator<String> each = words.iterator(); each.hasNext(); ) {
      String[] sides = each.next().split("=", 2);
      if (sides.length == 1 && !each.hasNext()) {
        throw SlurmError.bare("Invalid input: " + sides[0] + "\nRequest aborted");
      }
      values.put(sides[0].toLowerCase(Locale.ROOT), sides.length == 2 ? sides[1] : each.next());
    }
    return new Update(session, values);
  }

  void run() {
    Optional<String> job = take("jobid").or(() -> take("job"));
    if (job.isPresent()) {
      for (String id : Options.split(job.get())) {
        Scontrol.unlessEnded(Scontrol.find(session, id))
            .forEach(found -> job(Scontrol.whole(found, id)));
      }
    } else {
      nodes(
          take("nodename")
              .or(() -> take("node"))
              .orElseThrow(
                  () ->
                      SlurmError.bare(
                          "No valid entity in update command; Candor updates a JobId or a NodeName")));
    }
  }

  private Optional<String> take(String key) {
    return Optional.ofNullable(values.remove(key));
  }

  private void job(FoundJob found) {
    if (values.containsKey("arraytaskthrottle") && GangElement.of(found.job()).isPresent()) {
      throw SlurmError.bare(
          "Requested operation is presently disabled: the limit on elements that span nodes is settled at the submit");
    }
    Map<String, Object> change = new LinkedHashMap<>();
    values.forEach(
        (key, value) -> {
          Options.Given given = new Options.Given(key, value, 0);
          switch (key) {
            case "timelimit", "timelimit+", "timelimit-" ->
                change.put(
                    "time_limit",
                    Durations.exact(
                        given
                            .as(
                                _ ->
                                    limit(found.job(), key.substring("timelimit".length()) + value))
                            .toMillis()));
            case "partition" -> change.put("queue", value);
            case "arraytaskthrottle" ->
                change.put("max_parallel", value.equals("0") ? found.job().tasks().total() : value);
            case "nice" -> change.put("priority", -given.as(Integer::valueOf));
            default ->
                throw SlurmError.bare(
                    "Update of this parameter is not supported: %s=%s\nCandor updates TimeLimit, Partition, Nice and ArrayTaskThrottle"
                        .formatted(key, value));
          }
        });
    session.client().update(found.job().id(), Json.MAPPER.writeValueAsString(change));
  }

  /** With a sign, it is added to the present one. */
  private static Duration limit(JobView job, String text) {
    Duration given =
        SlurmUnits.limit(text.replaceFirst("^[+-]", ""))
            .orElseThrow(
                () -> new IllegalArgumentException("a limit can be changed, but not lifted"));
    Double present = job.groups().getFirst().timeLimitSeconds();
    if (!text.matches("[+-].*")) {
      return given;
    }
    if (present == null) {
      throw new IllegalArgumentException("the job has no time limit to change");
    }
    return Duration.ofSeconds(Math.round(present))
        .plus(text.startsWith("-") ? given.negated() : given);
  }

  private void nodes(String list) {
    String state = take("state").orElse("").toLowerCase(Locale.ROOT);
    String reason = take("reason").orElse(null);
    if (!values.isEmpty() || !state.matches("drain|down|resume|undrain|idle")) {
      throw SlurmError.bare(
          "Of a node, Candor updates only State, to DRAIN, DOWN or RESUME; the rest are flags of its agent");
    }
    for (String node : new Options.Given("nodelist", list, 0).as(Hostlist::expand)) {
      var _ =
          state.startsWith("d")
              ? session.client().drain(node, state.equals("down") ? Duration.ZERO : null, reason)
              : session.client().resume(node);
    }
  }
}
