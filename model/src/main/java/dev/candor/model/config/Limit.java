package dev.candor.model.config;

import dev.candor.model.budget.Allotment;
import dev.candor.model.document.Fields;
import org.jspecify.annotations.Nullable;

/** The most that a queue, or one user in it, may hold and run at once, and use over time. */
public record Limit(Portion resources, @Nullable Integer runningJobs, @Nullable Allotment budget) {
  public static final Limit NONE = new Limit(Portion.NONE, null, null);

  /** The keys start with the prefix. What they do not give is as it would be otherwise. */
  static Limit read(Fields fields, String prefix, Limit otherwise) {
    return new Limit(
        fields.get(prefix + "max").map(Portion::read).orElse(otherwise.resources()),
        fields
            .get(prefix + "max_running_jobs")
            .map(jobs -> jobs.integer(0, Integer.MAX_VALUE))
            .orElse(otherwise.runningJobs()),
        fields.get(prefix + "budget").map(Allotment::read).orElse(otherwise.budget()));
  }

  public boolean isEmpty() {
    return equals(NONE);
  }
}
