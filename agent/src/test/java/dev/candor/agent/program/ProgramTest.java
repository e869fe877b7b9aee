package dev.candor.agent.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgramTest {
  @Test
  void inheritsNoTokenAndNoDatabasePassword() throws IOException {
    Program env =
        Program.at(
            Path.of("/usr/bin/env"),
            Map.of("CANDOR_TOKEN", "t", "PGPASSWORD", "p", "HOME", "/home"));

    assertThat(env.environment()).containsOnlyKeys("HOME");
    assertThat(env.run(Duration.ofMinutes(1))).isEqualTo("HOME=/home\n");
  }
}
