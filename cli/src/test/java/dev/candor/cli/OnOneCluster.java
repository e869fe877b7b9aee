package dev.candor.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests that take turns on one {@link Cluster}. Each finds its node idle. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OnOneCluster {
  private final String config;
  protected Path folder;
  protected Cluster cluster;
  protected Cli cli;

  protected OnOneCluster(String config) {
    this.config = config;
  }

  @BeforeAll
  protected final void startCluster(@TempDir Path temporary) throws Exception {
    folder = temporary;
    cluster = new Cluster(folder, config);
    cli = cluster.cli();
  }

  @AfterEach
  protected final void clearCluster() {
    cluster.cancelAll();
  }

  @AfterAll
  protected final void stopCluster() {
    cluster.close();
  }
}
