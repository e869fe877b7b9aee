package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.TemporaryFolders;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;

/** Gives a task that has no TMPDIR one that it shares with nobody, for as long as it runs. */
record TemporaryHook(TemporaryFolders folders) implements Hook {
  private static final String TMPDIR = "TMPDIR";

  @Override
  public void prepare(Plan plan) throws IOException {
    if (isWanted(plan)) {
      folders.create(plan.launch.id(), plan.account, !plan.switches);
    }
    describe(plan);
  }

  private static boolean isWanted(Plan plan) {
    // A container has a /tmp of its own.
    return plan.launch.image() == null
        && plan.jobVariables
            .getOrDefault(TMPDIR, plan.submittersVariables().getOrDefault(TMPDIR, ""))
            .isEmpty();
  }

  @Override
  public void describe(Plan plan) {
    if (isWanted(plan)) {
      String folder = folders.folder(plan.launch.id()).toString();
      plan.jobVariables.put(TMPDIR, folder);
      // By this a submit from inside the task knows that the folder will not last.
      plan.jobVariables.put("CANDOR_TMPDIR", folder);
    }
  }

  @Override
  public void release(AttemptId id, Cgroup cgroup) throws IOException {
    folders.delete(id);
  }
}
