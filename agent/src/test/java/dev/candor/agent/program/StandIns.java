package dev.candor.agent.program;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** An agent's environment whose PATH holds only scripts of the test's, and what gets logged. */
public abstract class StandIns {
  @TempDir protected Path folder;
  protected final Map<String, String> environment = new TreeMap<>();

  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final Logger logger = (Logger) LoggerFactory.getLogger("dev.candor");

  @BeforeEach
  void listen() throws IOException {
    environment.put("PATH", Files.createDirectory(folder.resolve("bin")).toString());
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void stopListening() {
    logger.detachAppender(log);
  }

  protected void install(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve("bin").resolve(name), "#!/bin/sh\n" + script),
        PosixFilePermissions.fromString("rwx------"));
  }

  protected List<String> warnings() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }
}
