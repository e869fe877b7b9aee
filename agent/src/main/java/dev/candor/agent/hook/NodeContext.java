package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.container.Containers;
import dev.candor.agent.cores.CoreBinder;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.disk.TemporaryFolders;
import dev.candor.agent.gpu.GpuMeter;
import dev.candor.agent.gpu.Gpus;
import java.util.Optional;

/**
 * What the hooks have to work with on this node.
 *
 * @param cgroups the parent of the attempts' cgroups
 * @param unaskedMemory the limit of a task that asks for no memory, or 0 if the machine is its
 *     limit
 */
public record NodeContext(
    String node,
    AccountPolicy policy,
    AgentLimits limits,
    ScratchSpace scratch,
    TemporaryFolders temporary,
    Outputs outputs,
    Cgroup cgroups,
    long unaskedMemory,
    Optional<CoreBinder> cores,
    Gpus gpus,
    GpuMeter gpuMeter,
    Containers containers,
    AccessHook access) {}
