package dev.candor.slurm.request;

import dev.candor.client.RefusedException;
import dev.candor.importers.draft.Entries;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.job.Inheritance;
import dev.candor.model.text.Json;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmTimes;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/** Sends a job file as Slurm's commands do. */
public record Submitter(Session session) {
  /** It throws {@link Unavailable} if the server refuses. */
  public JobView submit(Entries job, Options options) {
    return sender(job, options).apply(job);
  }

  /** The same, for several jobs that inherit what this one does. */
  Function<Entries, JobView> sender(Entries like, Options options) {
    Inheritance inheritance = inheritance(like, options);
    return job -> send(job, inheritance);
  }

  private Inheritance inheritance(Entries job, Options options) {
    Inheritance inheritance =
        session.inheritance(!Boolean.FALSE.equals(job.plain().get("inherit_env")));
    List<String> limits =
        options.items("propagate").stream()
            .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("^rlimit_", ""))
            .toList();
    if (!limits.isEmpty() && !limits.contains("all")) {
      SortedMap<String, Long> kept = new TreeMap<>(inheritance.limits());
      kept.keySet().retainAll(limits);
      return new Inheritance(inheritance.account(), inheritance.env(), inheritance.umask(), kept);
    }
    return inheritance;
  }

  private JobView send(Entries job, Inheritance inheritance) {
    try {
      return session
          .client()
          .submit(
              Json.MAPPER.writeValueAsString(job.plain()),
              session.folder(),
              inheritance,
              UUID.randomUUID().toString())
          .value()
          .getFirst();
    } catch (RefusedException refusal) {
      throw Unavailable.of(refusal);
    }
  }

  /** For --test-only. */
  public int forecast(String command, Entries job) {
    try {
      DryRunView.Start start =
          session
              .client()
              .dryRunSubmit(Json.MAPPER.writeValueAsString(job.plain()))
              .value()
              .jobs()
              .getFirst();
      session.tell(
          "%s: Job 0 to start at %s"
              .formatted(
                  command,
                  SlurmTimes.of(session).write(start.estimatedStart(), "an unknown time")));
      return 0;
    } catch (RefusedException refusal) {
      throw Unavailable.of(refusal);
    }
  }
}
