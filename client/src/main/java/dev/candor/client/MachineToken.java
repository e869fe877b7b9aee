package dev.candor.client;

import static java.util.Objects.requireNonNull;

import dev.candor.model.access.Voucher;
import dev.candor.model.api.Problem;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The token that this machine's {@code candor vouch} gives to this process's account. It is renewed
 * as needed, and throws {@link RefusedException} if there is none to be had.
 */
public final class MachineToken implements Supplier<String> {
  public static final Path USUAL_SOCKET = Path.of("/run/candor/vouch.sock");

  /** The daemon hands out none that has less than five minutes left. */
  private static final Duration KEPT = Duration.ofMinutes(1);

  private static final int LONGEST_ANSWER = 1 << 16;

  private final Path socket;
  private @Nullable String token;
  private long fetchedAt;

  public MachineToken(Path socket) {
    this.socket = socket;
  }

  @Override
  public synchronized String get() {
    if (token == null || System.nanoTime() - fetchedAt > KEPT.toNanos()) {
      token = fetch();
      fetchedAt = System.nanoTime();
    }
    return token;
  }

  private String fetch() {
    Voucher answer;
    try (SocketChannel daemon = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      // Another user's socket could have this user's jobs, with their secrets, run as its own.
      String owner = daemon.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
      if (!owner.equals("root") && !owner.equals(System.getProperty("user.name"))) {
        throw refusal(
            403,
            "%s is served by %s and not by root, so it is not trusted".formatted(socket, owner));
      }
      answer =
          Json.MAPPER.readValue(
              Channels.newInputStream(daemon).readNBytes(LONGEST_ANSWER), Voucher.class);
    } catch (IOException | JacksonException _) {
      throw refusal(
          503,
          "nothing answers at %s, where this machine vouches for its users; an admin starts 'candor vouch'"
              .formatted(socket));
    }
    if (answer.token() == null) {
      throw new RefusedException(requireNonNull(answer.problem()), 1);
    }
    return answer.token();
  }

  private static RefusedException refusal(int status, String sentence) {
    return new RefusedException(new Problem("about:blank", "", status, sentence, null), 1);
  }
}
