package dev.candor.cli.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.agent.kernel.Terminal;
import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Installation;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;

/** A person at a real pseudo-terminal, on which a line of shell runs. */
public final class Keyboard implements AutoCloseable {
  private final Terminal terminal = Terminal.open(100, 30);
  private final StringBuilder screen = new StringBuilder();
  private final Process process;
  private int seen;

  public Keyboard(Cli cli, String line) throws IOException {
    Map<String, String> env = new HashMap<>(cli.env());
    env.putAll(Map.of("TERM", "xterm", "SHELL", "/bin/bash", "HOME", cli.folder().toString()));
    String start = "exec env --default-signal setsid --ctty bash -c \"$1\" <>\"$0\" >&0 2>&0";
    process =
        Installation.builder(cli.folder(), env, "sh", "-c", start, terminal.path(), line).start();
  }

  public Keyboard type(String keys) {
    terminal.master().write(keys.getBytes(UTF_8), () -> true);
    return this;
  }

  Keyboard resize(int columns, int rows) {
    terminal.resize(columns, rows);
    return this;
  }

  /** Waits for the text to follow the last one that was seen. */
  public Keyboard see(String text) {
    CandorProcess.await(() -> text + " in:\n" + screen.substring(seen), () -> shows(text));
    return this;
  }

  /** For keys whose effect is only there once something else has happened. */
  public Keyboard typeUntil(String keys, String text) {
    CandorProcess.await(
        () -> text + " in:\n" + screen.substring(seen),
        () -> shows(text) || type(keys).shows(text));
    return this;
  }

  private boolean shows(String text) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(1 << 16);
      int count = Math.max(0, terminal.master().read(buffer));
      screen.append(new String(buffer.asSlice(0, count).toArray(ValueLayout.JAVA_BYTE), UTF_8));
    }
    int at = screen.indexOf(text, seen);
    if (at >= 0) {
      seen = at + text.length();
    }
    return at >= 0;
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    terminal.master().close();
  }
}
