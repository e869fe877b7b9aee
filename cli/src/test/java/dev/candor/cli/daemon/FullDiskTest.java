package dev.candor.cli.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit on the size of the server's files makes the kernel refuse its writes. */
class FullDiskTest {
  @TempDir Path folder;

  @Test
  void requestsAreRefusedWithTheCauseUntilThereIsRoomAndNothingIsLost() throws Exception {
    try (CandorProcess server = CandorProcess.start(folder, "server", "--listen", "127.0.0.1:0")) {
      server.awaitOutput("listening on");
      Cli cli = new Cli(folder);

      String job = cli.out("submit", "--", "true").strip();

      // Too little for one page of the store, and enough for the server's stderr.
      limitFiles(server, "4096");
      for (int attempt = 0; attempt < 3; attempt++) {
        Result refused = cli.run("cancel", job);
        assertThat(refused.code()).isEqualTo(1);
        assertThat(refused.err()).contains("disk");
      }
      limitFiles(server, "unlimited");

      CandorProcess.await(server::err, () -> cli.run("status", job).code() == 0);
      assertThat(cli.out("status", "--json", job)).contains("\"state\":\"waiting\"");
      assertThat(server.err().lines())
          .filteredOn(line -> !line.contains(" INFO "))
          .singleElement()
          .asString()
          .contains(" ERROR ", "disk");
    }
  }

  private static void limitFiles(CandorProcess server, String bytes)
      throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("prlimit", "--pid=" + server.pid(), "--fsize=" + bytes + ":")
                .start()
                .waitFor())
        .isZero();
  }
}
