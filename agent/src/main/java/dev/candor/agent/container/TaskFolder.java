package dev.candor.agent.container;

import dev.candor.agent.process.LaunchFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Where a task runs. The container has it under the same path as the node.
 *
 * @param source what the runtime mounts there
 */
record TaskFolder(String path, Path source) {
  /** The node's own would hide what the image is made of. */
  private static final Pattern OF_THE_IMAGE =
      Pattern.compile("/|/(usr|usr/local|var)|/(usr/)?(s?bin|lib\\w*)|/(etc|proc|sys|dev)(/.*)?");

  /**
   * @param guarded whether the runtime has rights that the task's account lacks
   */
  static TaskFolder of(ContainerTask task, Identity identity, boolean guarded, Workspace workspace)
      throws LaunchFailure, IOException {
    Path folder = Path.of("/").resolve(task.folder()).normalize();
    String path = folder.toString();

    if (folder.equals(task.scratch())) {
      return new TaskFolder(path, folder);
    }
    if (OF_THE_IMAGE.matcher(path).matches()) {
      throw new LaunchFailure(
          "cannot run in the folder \"%s\", which would hide the image's own; submit from another, or with --scratch"
              .formatted(path));
    }
    if (guarded) {
      if (Pin.hold(path, identity, workspace.pin())) {
        return new TaskFolder(path, workspace.pin());
      }
    } else if (Files.isDirectory(folder) && Files.isExecutable(folder)) {
      return new TaskFolder(path, folder);
    }
    throw LaunchFailure.noFolder(path, task.account().name());
  }
}
