package dev.candor.agent.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.process.Account;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceFilterTest {
  @Test
  void theKernelDeniesJustTheDevicesThatAreNamed() throws IOException {
    Path own = Mounts.writable(Path.of("/proc/self"), null).get(Controller.UNIFIED);
    Needs.that(own != null && Account.current().isRoot(), "root, and a cgroup of v2");
    Path folder = Files.createTempDirectory(own, "candor-test");
    try {
      DeviceFilter.attach(
          folder, List.of(new DeviceNumber(2, 3), new DeviceNumber(1, 5), new DeviceNumber(1, 9)));
      String script =
          "echo 0 > $0/cgroup.procs; for d in null zero full urandom; do true < /dev/$d && echo $d; done";

      assertThat(
              new ProcessBuilder("sh", "-c", script, folder.toString())
                  .start()
                  .onExit()
                  .join()
                  .getInputStream())
          .hasContent("null\nfull\n");
    } finally {
      Files.delete(folder);
    }
  }
}
