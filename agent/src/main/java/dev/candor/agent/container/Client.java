package dev.candor.agent.container;

import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;

/**
 * The process that stands for a container: it carries its output, and ends when it ends. It runs
 * under the agent's account, so nothing of the job's is in its environment.
 *
 * @param kill a command, for the same environment, that kills the container: the death of the
 *     client does not. It fails harmlessly if the container has ended
 * @param directory where the client runs
 * @param taskFolder where the task runs
 * @param idFile where the runtime writes the container's id
 */
public record Client(
    List<String> arguments,
    List<String> kill,
    SortedMap<String, String> environment,
    Path directory,
    String taskFolder,
    Path idFile) {}
