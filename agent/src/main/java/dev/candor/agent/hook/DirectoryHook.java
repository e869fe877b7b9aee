package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.Scratch;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.Launch;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The folder that a task runs in, its scratch folder, and the variables that it starts with. */
record DirectoryHook(ScratchSpace space, Environment environment) implements Hook {
  private static final Pattern SAME_FOLDER = Pattern.compile("/\\.(?=/|$)");

  @Override
  public void prepare(Plan plan) throws LaunchFailure, IOException {
    describe(plan);
    if (!isLeftToTask(plan)) {
      space.create(plan.launch.id(), plan.switches ? plan.account : null);
    }
  }

  private static boolean isLeftToTask(Plan plan) {
    Launch launch = plan.launch;
    return (launch.workdir() != null || launch.submitter().folder() != null)
        && !plan.switches
        && launch.image() == null;
  }

  @Override
  public void describe(Plan plan) throws LaunchFailure, IOException {
    Launch launch = plan.launch;
    Optional<String> workdir = workdir(launch);
    Scratch scratch =
        isLeftToTask(plan) ? space.reserve(launch.id()) : space.locate(launch.id(), plan.switches);
    plan.scratch = scratch;
    plan.folder =
        workdir.orElse(
            Objects.requireNonNullElse(launch.submitter().folder(), scratch.folder().toString()));
    plan.inherited = environment.inherited(plan);
    plan.nodeVariables.putAll(environment.ofNode(plan));
    plan.jobVariables.putAll(environment.ofJob(launch, scratch));
  }

  private static Optional<String> workdir(Launch launch) throws LaunchFailure {
    String workdir = launch.workdir();
    String folder = launch.submitter().folder();
    if (workdir == null || workdir.startsWith("/")) {
      return Optional.ofNullable(workdir);
    }
    if (folder == null) {
      throw new LaunchFailure(
          "the workdir "
              + Words.quote(workdir)
              + " is relative, but the job was not submitted from a folder; give an absolute path");
    }
    return Optional.of(SAME_FOLDER.matcher(folder + "/" + workdir).replaceAll(""));
  }

  @Override
  public void release(AttemptId id, Cgroup cgroup) {
    space.tidy(id);
  }
}
