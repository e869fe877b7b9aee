package dev.candor.agent.container;

import dev.candor.agent.process.Account;
import dev.candor.model.protocol.Launch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An attempt whose launch names an image.
 *
 * @param variables the job's and Candor's, without the node's own: the image brings its PATH
 * @param folder where to run
 * @param gpus as the machine calls them
 * @param inCgroup whether the runtime's client will start inside the attempt's cgroup
 * @param cores those to which the runtime is to bind it; empty for none
 * @param memoryLimit 0 for none
 */
public record ContainerTask(
    Launch launch,
    Account account,
    Map<String, String> variables,
    String folder,
    Path scratch,
    List<String> gpus,
    boolean inCgroup,
    String cores,
    long memoryLimit,
    long maxProcesses,
    boolean stdin) {}
