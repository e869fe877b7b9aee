package dev.candor.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.candor.cli.Cli;
import dev.candor.cli.Result;
import dev.candor.cli.Screen;
import dev.candor.cli.command.Context;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Gaps in the middle and at the end of a stream, which a real node leaves only when its disk fills.
 */
class AttemptOutputTest {
  private static final String GAP =
      "warning: 1 KiB of the stdout of job 1, task 0 is left out here, because its node did not keep it\n";

  private HttpServer server;
  private String address;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/jobs/1/logs", AttemptOutputTest::answer);
    server.start();
    address = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  /** The stream is "one", a gap, "two" and another gap. */
  private static void answer(HttpExchange exchange) throws IOException {
    String offset =
        exchange.getRequestURI().getQuery().replaceFirst(".*stream=stdout(&offset=)?", "");
    if (Set.of("4", "1032").contains(offset)) {
      exchange.getResponseHeaders().set("Candor-Dropped-Bytes", "1024");
    }
    exchange.sendResponseHeaders(200, 0);
    exchange
        .getResponseBody()
        .write(
            Map.of("", "one\n", "4", "two\n")
                .getOrDefault(offset, "")
                .getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void followingGoesOnPastEachGap(boolean fetchAhead) {
    Screen screen = new Screen();
    Context context = screen.context();
    AttemptView attempt =
        Screen.view(AttemptView.class, "{'attempt': 1, 'termination': 'succeeded'}");
    AttemptOutput output =
        new AttemptOutput(
            context,
            new CandorClient(URI.create(address), "token"),
            "1",
            Map.of(OutputStreamName.STDOUT, context.out()::write));
    if (fetchAhead) {
      output.fetchAhead(attempt);
    }
    assertThat(output.copy(attempt)).isTrue();
    assertThat(screen.text()).isEqualTo("one\n" + GAP + "two\n" + GAP);
  }

  @Test
  void soDoesLogsWithOnlyTheTasksBytesOnStdout(@TempDir Path folder) {
    assertThat(
            new Cli(folder)
                .with("CANDOR_TOKEN", "token")
                .run("logs", "1", "--task", "0", "--stream", "stdout", "--server", address))
        .isEqualTo(new Result(0, "one\ntwo\n", GAP + GAP));
  }
}
