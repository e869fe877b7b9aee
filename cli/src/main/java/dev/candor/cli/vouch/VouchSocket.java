package dev.candor.cli.vouch;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.process.Account;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.model.access.Voucher;
import dev.candor.model.api.Problem;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The socket on which every account of the machine gets its token. It reads nothing, so nothing
 * that a caller could say bears on who they are taken for.
 */
public final class VouchSocket implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(VouchSocket.class);
  private static final int BACKLOG = 1_024;
  private static final Duration WITHOUT_DESCRIPTORS = Duration.ofMillis(100);

  private final Path path;
  private final Tickets tickets;
  private final ServerSocketChannel listener;

  private VouchSocket(Path path, Tickets tickets, ServerSocketChannel listener) {
    this.path = path;
    this.tickets = tickets;
    this.listener = listener;
  }

  public static VouchSocket open(Path path, CandorClient server) {
    Tickets tickets = new Tickets(server);
    try {
      refuseWrongToken(tickets);
      if (isServed(path)) {
        throw new Failure("another 'candor vouch' answers at " + path + " already");
      }
      Path folder = requireNonNull(path.getParent());
      if (!Files.isDirectory(folder)) {
        Files.setPosixFilePermissions(
            Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
      }
      if (Files.exists(path) && Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
        Files.delete(path);
      }
      ServerSocketChannel listener =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(UnixDomainSocketAddress.of(path), BACKLOG);
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
      LOG.info("vouching at {} for this machine's accounts", path);
      return new VouchSocket(path, tickets, listener);
    } catch (IOException fault) {
      throw Failure.cannot("listen at", path, fault);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new Failure("interrupted");
    }
  }

  /** A server that is away stops no start. */
  private static void refuseWrongToken(Tickets tickets) throws InterruptedException {
    Problem problem = tickets.of(Account.current().name()).problem();
    if (problem != null && problem.status() == 403) {
      throw new Failure(
          problem.detail().replace(" for you", "")
              + "; set CANDOR_TOKEN to one from 'candor token create --user MACHINE --role voucher'");
    }
  }

  private static boolean isServed(Path path) {
    try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** Returns once it is closed. */
  public void serve() throws InterruptedException {
    while (listener.isOpen()) {
      try {
        SocketChannel caller = listener.accept();
        Thread.ofVirtual().start(() -> answer(caller));
      } catch (IOException _) {
        Thread.sleep(WITHOUT_DESCRIPTORS);
      }
    }
  }

  private void answer(SocketChannel caller) {
    try (caller) {
      UserPrincipal peer = caller.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
      String user = Accounts.nameOf(peer).orElse(null);
      Voucher voucher =
          user == null
              ? Tickets.refusal(
                  403,
                  "this machine does not vouch for %s, which is not one person's account"
                      .formatted(peer.getName()))
              : tickets.of(user);
      caller.write(ByteBuffer.wrap(Json.MAPPER.writeValueAsBytes(voucher)));
    } catch (IOException | InterruptedException _) {
      // The caller has gone, or the daemon is stopping.
    }
  }

  @Override
  public void close() {
    try {
      listener.close();
      Files.deleteIfExists(path);
    } catch (IOException fault) {
      throw Failure.cannot("remove", path, fault);
    }
  }
}
