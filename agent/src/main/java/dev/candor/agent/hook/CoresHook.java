package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cores.CoreBinder;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.util.Optional;

/** Binds an attempt to its cores, on a node that does that. */
record CoresHook(Optional<CoreBinder> binder) implements Hook {
  @Override
  public void prepare(Plan plan) throws IOException {
    if (binder.isPresent()) {
      Launch launch = plan.launch;
      plan.cores =
          binder.get().bind(launch.id(), launch.resources().get(Resources.CPU), plan.cgroup);
    }
  }

  @Override
  public void release(AttemptId id, Cgroup cgroup) throws IOException {
    if (binder.isPresent()) {
      binder.get().release(id);
    }
  }
}
