package dev.candor.agent.cores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two NUMA nodes of four cores, where N and N + 8 are the threads of one. */
class TopologyTest {
  @TempDir Path system;
  private final Set<Integer> free = CpuList.parse("0-15");
  private Topology topology;

  @BeforeEach
  void layOut() throws IOException {
    write("node/online", "0-1");
    write("node/node0/cpulist", "0-3,8-11");
    write("node/node1/cpulist", "4-7,12-15");
    for (int cpu : free) {
      write("cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu % 8 + "," + (cpu % 8 + 8));
    }
    topology = Topology.read(system, free);
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(system.resolve(file).getParent());
    Files.writeString(system.resolve(file), text + "\n");
  }

  private String take(int count) {
    List<Integer> cores = topology.choose(count, free);
    cores.forEach(free::remove);
    return CpuList.format(cores);
  }

  @Test
  void fillsOneNodeFirstAndKeepsPhysicalCoresWhole() {
    assertThat(Stream.of(1, 2, 1, 6, 2, 4, 1).map(this::take))
        .containsExactly("0", "1,9", "8", "4-6,12-14", "7,15", "2-3,10-11", "");
  }

  @Test
  void spansNodesOnlyWhenNoneHasEnough() {
    assertThat(Stream.of(2, 10).map(this::take)).containsExactly("0,8", "1,4-7,9,12-15");
  }
}
