package dev.candor.simulator;

import dev.candor.model.event.Event;
import dev.candor.model.job.JobStatus;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import java.util.List;

/** Follows a whole run, so that a drawing of it and its report come from the same one. */
public interface Watcher {
  Watcher NONE = new Watcher() {};

  default void began(Scenario scenario) {}

  default void passed(long at, List<Event> events) {}

  /** With the status of each job that had not ended. */
  default void ended(long at, List<JobStatus> live, Report report) {}
}
