package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** A real agent with real tasks, and a server that the test plays. */
abstract class AgentFixture {
  @TempDir Path folder;
  final FakeServer server = new FakeServer();
  final List<String> warnings = new CopyOnWriteArrayList<>();
  Agent agent;

  final List<String> errors = new CopyOnWriteArrayList<>();
  private final ch.qos.logback.classic.Logger logger =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.candor");

  @BeforeEach
  void listenToTheLog() {
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            (event.getLevel().equals(Level.ERROR) ? errors : warnings)
                .add(event.getFormattedMessage());
          }
        };
    appender.start();
    logger.addAppender(appender);
    // An error that the test does not take fails it, so the console need not show any.
    logger.setAdditive(false);
  }

  @AfterEach
  void stopEverything() {
    server.close();
    if (agent != null) {
      agent.close();
    }
    logger.setAdditive(true);
    logger.detachAndStopAllAppenders();
    assertThat(errors).isEmpty();
  }

  Path data() {
    return folder.resolve("data");
  }

  static AgentOptions options(List<URI> servers, String token, Path data, boolean anyUser) {
    try {
      return new AgentOptions(
          servers,
          token,
          data,
          "n1",
          Resources.NONE,
          new TreeMap<>(),
          null,
          SSLContext.getDefault(),
          anyUser,
          AgentLimits.DEFAULT,
          ClientSetup.NONE,
          CheckOptions.DEFAULT,
          Isolation.DEFAULT);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  AgentOptions options() {
    return options(List.of(server.address()), FakeServer.TOKEN, data(), false);
  }

  AgentOptions options(AgentLimits limits) {
    return options(limits, CheckOptions.DEFAULT, Isolation.DEFAULT);
  }

  AgentOptions options(AgentLimits limits, CheckOptions checks, Isolation isolation) {
    AgentOptions plain = options();
    return new AgentOptions(
        plain.servers(),
        plain.token(),
        plain.data(),
        plain.name(),
        plain.resources(),
        plain.labels(),
        null,
        plain.tls(),
        false,
        limits,
        ClientSetup.NONE,
        checks,
        isolation);
  }

  void connect() {
    connect(options());
  }

  void connect(AgentOptions options) {
    int before = server.hellos.size();
    agent = Agent.start(options);
    assertThat(agent.awaitConnected(Eventually.PATIENCE)).isTrue();
    server.awaitHellos(before + 1);
  }

  Path script(String name, String text, String mode) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString(mode));
  }

  ProcessHandle keeper() {
    return ProcessHandle.of(Long.parseLong(read(data().resolve("keeper/pid")).strip()))
        .orElseThrow();
  }

  boolean hasCgroups() {
    return server.hellos.getLast().node().abilities().notEnforced().isEmpty();
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A dead process that nobody has reaped yet does not count. */
  static boolean isAlive(String pid) {
    try {
      return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }
}
