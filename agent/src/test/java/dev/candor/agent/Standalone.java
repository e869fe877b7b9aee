package dev.candor.agent;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** An agent in a process of its own, which can be killed. */
final class Standalone {
  private Standalone() {}

  /**
   * In an ASCII locale, and with tokens in its environment.
   *
   * @param prefix a command that runs it
   */
  static Process start(FakeServer server, Path data, Path log, String... prefix)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(prefix));
    Collections.addAll(
        command,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-cp",
        System.getProperty("java.class.path"),
        Standalone.class.getName(),
        server.address().toString(),
        data.toString());
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(Map.of("LC_ALL", "C", "CANDOR_TOKEN", FakeServer.TOKEN));
    return builder.start();
  }

  /** It shuts down when its input ends. */
  public static void main(String[] arguments) throws IOException {
    try (Agent _ =
        Agent.start(
            AgentFixture.options(
                List.of(URI.create(arguments[0])),
                System.getenv("CANDOR_TOKEN"),
                Path.of(arguments[1]),
                false))) {
      System.in.readAllBytes();
    }
  }
}
