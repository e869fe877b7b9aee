package dev.candor.agent.container;

import dev.candor.agent.process.Account;
import dev.candor.agent.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An account as a container sees it.
 *
 * @param groups all of its groups' numbers
 */
record Identity(Account account, List<String> groups) {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  static Identity of(Account account) throws IOException {
    Set<String> groups = new LinkedHashSet<>(List.of(Integer.toUnsignedString(account.gid())));
    // An account with no name, as an agent's may be, has only its own group.
    if (Account.named(account.name()).isPresent()) {
      String answer =
          Program.at(Path.of("/usr/bin/id"), Map.of()).run(PATIENCE, "-G", "--", account.name());
      Collections.addAll(groups, answer.strip().split(" ", -1));
    }
    return new Identity(account, List.copyOf(groups));
  }

  String uid() {
    return Integer.toUnsignedString(account.uid());
  }

  String gid() {
    return groups.getFirst();
  }

  /**
   * Writes what stands in for the image's own lists. Programs expect their user to have a name. And
   * a runtime looks a group's number up as a name first, so an image could turn it into any group.
   */
  void writeLists(Workspace workspace, Path home) throws IOException {
    write(
        workspace.passwd(),
        "root:x:0:0::/root:/bin/sh\n%s:x:%s:%s::%s:/bin/sh\n"
            .formatted(account.name(), uid(), gid(), home));
    write(
        workspace.group(),
        groups.stream()
            .map(group -> "%s:x:%s:\n".formatted(group, group))
            .collect(Collectors.joining("", "root:x:0:\n", "")));
  }

  private static void write(Path file, String text) throws IOException {
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
  }
}
