package dev.candor.cli.connect;

import dev.candor.cli.command.Converters;
import dev.candor.client.CandorClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that confines a command to one cluster of a federation. */
public final class ClusterFlag {
  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      order = 899,
      converter = Converters.Name.class,
      description = "Through a federation's router, use only this cluster.")
  private @Nullable String cluster;

  ClusterFlag() {}

  public boolean isGiven() {
    return cluster != null;
  }

  public CandorClient confine(CandorClient client) {
    return cluster == null ? client : client.inCluster(cluster);
  }
}
