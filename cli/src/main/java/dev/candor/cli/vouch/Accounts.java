package dev.candor.cli.vouch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.agent.process.Account;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Who is at the other end of a socket, by the kernel and this machine's name service. */
final class Accounts {
  /** Many who are nobody in particular run under it, such as the tasks of --any-user. */
  private static final String NOBODY = "nobody";

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Accounts() {}

  /** Empty if the account has no name of its own. */
  static Optional<String> nameOf(UserPrincipal peer) throws IOException {
    // A number with no name is given as its digits, which could be another account's name.
    String name = peer.getName();
    return !name.equals(NOBODY)
            && Account.named(name).isPresent()
            && FileSystems.getDefault()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName(name)
                .equals(peer)
        ? Optional.of(name)
        : Optional.empty();
  }

  /** Not those of the process, which differ between an old shell and a new one. */
  static List<String> groupsOf(String user) throws IOException, InterruptedException {
    Process id =
        new ProcessBuilder(
                "timeout",
                "-s",
                "KILL",
                Long.toString(PATIENCE.toSeconds()),
                "id",
                "-Gnz",
                "--",
                user)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    id.getOutputStream().close();
    String names = new String(id.getInputStream().readAllBytes(), UTF_8);
    // It exits with 1 for a group that has only a number, and still lists all.
    if (id.waitFor() > 1 || names.isEmpty()) {
      throw new IOException("the name service gave no groups for " + user);
    }
    return List.of(names.split("\0", 0));
  }
}
