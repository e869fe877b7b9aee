package dev.candor.agent.container;

import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.text.Words;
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
    TaskFolder scratch = new TaskFolder(task.scratch().toString(), task.scratch());
    if (folder.equals(task.scratch())) {
      return scratch;
    }
    String obstacle =
        "no such folder on this node, or none that " + task.account().name() + " may enter";
    if (OF_THE_IMAGE.matcher(path).matches()) {
      obstacle = "the node's folder would hide the image's own";
    } else if (guarded) {
      if (Pin.hold(path, identity, workspace.pin())) {
        return new TaskFolder(path, workspace.pin());
      }
    } else if (Files.isDirectory(folder) && Files.isExecutable(folder)) {
      return new TaskFolder(path, folder);
    }
    if (task.folderRequired()) {
      throw new LaunchFailure(
          "cannot enter the folder \"%s\": %s".formatted(Words.printable(path), obstacle));
    }
    return scratch;
  }
}
