package dev.candor.scheduler.control;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.window.Window;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.state.Cluster;

/** Windows being added and removed, and opening. */
public final class WindowControl {
  private final Cluster cluster;
  private final JobControl jobs;

  WindowControl(Cluster cluster, JobControl jobs) {
    this.cluster = cluster;
    this.jobs = jobs;
  }

  public void save(Window window) {
    cluster.windows().put(window);
    cluster.emit(new Event.WindowSaved(window));
  }

  /** Stops what is left on the nodes of the windows that have opened. */
  public void clearOpened() {
    for (ActiveWindow open : cluster.windows().takeUncleared()) {
      for (String name : open.window().nodes()) {
        Stop stop =
            new Stop(
                Termination.DRAINED, open.window().mention() + " opened on node " + name, null);
        cluster.nodes().find(name).stream()
            .flatMap(node -> cluster.attempts().on(node).stream())
            .filter(attempt -> !open.admits(attempt.job().queueUser().person()))
            .forEach(attempt -> jobs.stop(attempt, stop));
      }
    }
  }
}
