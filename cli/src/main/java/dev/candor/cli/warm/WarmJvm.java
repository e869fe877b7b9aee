package dev.candor.cli.warm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.candor.cli.Main;
import dev.candor.cli.command.Context;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.List;

/**
 * Runs commands for launchers of one account, which knock at its door, a FIFO in a private folder.
 * {@code libexec/candor-warm} starts it.
 */
public final class WarmJvm {
  /** It is open before this process starts, so no knock is lost. */
  private static final Path OPEN_DOOR = Path.of("/dev/fd/7");

  private static final String LAST_LINE = "end";

  private final Path door;
  private final Path launcher;
  private final Surroundings own;
  private final Lifetime lifetime;

  private WarmJvm(Path door, Path launcher, Path jar) throws IOException {
    this.door = door;
    this.launcher = launcher;
    Context context = Context.system();
    own = Surroundings.of(Path.of("/proc/self"), context.env());
    lifetime =
        new Lifetime(
            context,
            List.of(launcher, jar, Path.of(System.getProperty("java.home"), "lib", "modules")));
  }

  /** The arguments are its door, the launcher that it serves, and the jar that dates the build. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    // Each command looks its server up anew, as it would in a JVM of its own.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    Main.prepareJson();
    new WarmJvm(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2])).serve();
    System.exit(0);
  }

  private void serve() throws IOException, InterruptedException {
    BufferedReader knocks = new BufferedReader(new FileReader(OPEN_DOOR.toFile(), US_ASCII));
    Thread.ofPlatform().name("door").daemon().start(() -> listen(knocks));
    lifetime.awaitClosing(this::hasDoor);
    if (hasDoor()) {
      Files.deleteIfExists(door);
    }
    // A launcher that has the door open already still gets its answer.
    Thread.sleep(Duration.ofMillis(100));
    // A JVM takes a third of a second to exit past a thread that is in a read.
    Files.writeString(OPEN_DOOR, LAST_LINE + "\n");
    lifetime.awaitLastCall();
  }

  private boolean hasDoor() {
    try {
      return Files.isSameFile(door, OPEN_DOOR);
    } catch (IOException _) {
      return false;
    }
  }

  private void listen(BufferedReader knocks) {
    try {
      knocks
          .lines()
          .takeWhile(line -> !line.equals(LAST_LINE))
          .flatMap(line -> Knock.parse(line).stream())
          .forEach(knock -> Thread.ofPlatform().name("call").daemon().start(() -> answer(knock)));
    } finally {
      lifetime.close();
    }
  }

  private void answer(Knock knock) {
    try (Conversation conversation = new Conversation(requireNonNull(door.getParent()), knock)) {
      Caller caller;
      try {
        caller = Caller.of(knock, conversation.identity());
      } catch (IOException _) {
        // It is in another namespace of processes, or hidden from this one.
        conversation.say("other");
        return;
      }
      if (caller.mayHoldAnAgent() && caller.surroundings().sharesCgroupWith(own)) {
        // An agent can take over its cgroup only if it is alone in it.
        lifetime.close();
      }
      if (caller.isDaemonOrRun() || !caller.surroundings().equals(own) || !caller.runs(launcher)) {
        conversation.say("other");
      } else if (caller.needsItsOwnProcess() || !lifetime.beginCall()) {
        conversation.say("no");
      } else {
        try {
          conversation.run(caller);
        } finally {
          lifetime.endCall();
        }
      }
    } catch (IOException _) {
      // The launcher has gone, or has given up and runs the command itself.
    }
  }
}
