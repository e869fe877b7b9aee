package dev.candor.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmissionTest {
  @Test
  void aServerThatDiesBeforeItAnswersMayHaveTheJob(@TempDir Path folder) throws IOException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Cli cli =
        new Cli(folder)
            .with("CANDOR_TOKEN", "token")
            .with("CANDOR_SERVER", "http://127.0.0.1:" + server.getLocalPort());
    CompletableFuture<Void> death = CompletableFuture.runAsync(() -> dieOnARequest(server));

    Result lost = cli.run("submit", "--", "true");

    death.join();
    assertThat(lost.err()).contains("look at 'candor jobs' before you submit again");
    assertThat(lost.code()).isEqualTo(1);
    assertThat(cli.run("submit", "--", "true").err())
        .contains("start it with 'candor up'")
        .doesNotContain("candor jobs");
  }

  private static void dieOnARequest(ServerSocket server) {
    try (server;
        Socket client = server.accept()) {
      server.close();
      // The job's closing brace is the first in the request.
      for (int next = 0; next != '}' && next >= 0; ) {
        next = client.getInputStream().read();
      }
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
