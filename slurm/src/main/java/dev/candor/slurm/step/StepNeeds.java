package dev.candor.slurm.step;

import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.model.resource.Resources;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.request.Gres;
import dev.candor.slurm.request.NodeChoice;
import dev.candor.slurm.request.Sizes;
import dev.candor.slurm.request.Unavailable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a step asks for beyond cores and a count of GPUs. Only the server knows if its job has that.
 */
record StepNeeds(Session session, Allocation allocation) {
  /**
   * The job's nodes that lack its features or its type of GPU. It throws if the job lacks the rest.
   */
  Set<String> unsuitable(Options options) {
    checkResources(options);
    if (!options.has("constraint") && Sizes.of(options).gpuType().isEmpty()) {
      return Set.of();
    }
    Set<String> unsuitable = new HashSet<>(allocation.nodes());
    try {
      NodeChoice.suitable(
              options.without("nodelist", "nodefile", "exclude"),
              new Site(session.client()).nodes())
          .forEach(node -> unsuitable.remove(node.name()));
    } catch (Unavailable fault) {
      throw allocation.unable(String.valueOf(fault.getMessage()));
    }
    return unsuitable;
  }

  private void checkResources(Options options) {
    List<Gres> others =
        options.as("gres", Gres::parse).orElse(List.of()).stream()
            .filter(gres -> !gres.name().equals(Resources.GPU))
            .toList();
    if (!others.isEmpty()) {
      Resources held =
          session.client().job(allocation.job()).value().groups().getFirst().resources();
      if (others.stream().anyMatch(gres -> held.get(gres.name()) < gres.count())) {
        throw allocation.unable("Invalid generic resource (gres) specification");
      }
    }
    long cpus = allocation.cpus().getFirst();
    long held =
        mebibytes("SLURM_MEM_PER_NODE")
            + cpus * mebibytes("SLURM_MEM_PER_CPU")
            + allocation.gpus().getFirst() * mebibytes("SLURM_MEM_PER_GPU");
    if (held > 0
        && Sizes.memoryOption(options)
            .filter(option -> option.as(SlurmUnits::memory) > held * Amounts.MEBIBYTE)
            .isPresent()) {
      throw allocation.unable("Memory required by task is not available");
    }
  }

  private long mebibytes(String variable) {
    return session
        .variable(variable)
        .filter(text -> text.matches("\\d{1,9}"))
        .map(Long::valueOf)
        .orElse(0L);
  }
}
