package dev.candor.agent.attempt;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Trees;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Progress;
import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's keeper and, after an upgrade, those that still have tasks from before it. These would
 * not understand all of a start, so they only see their own tasks to the end. To the agent they are
 * all one.
 */
public final class Keepers implements KeeperLine, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Keepers.class);
  private static final String FOLDER = "keeper";

  private final KeeperEntry current;
  private final List<KeeperEntry> retired = new CopyOnWriteArrayList<>();
  private @Nullable Listener listener;

  public Keepers(Path data, Loop loop) throws IOException {
    Path folder = data.resolve(FOLDER);
    if (KeeperProcess.version(folder) != KeeperMessage.VERSION && KeeperProcess.isRunning(folder)) {
      // The old keeper opens its files relative to its folder, so the move does not disturb it.
      Files.move(folder, data.resolve(FOLDER + "-" + UUID.randomUUID()));
    }
    current = new KeeperEntry(folder, loop);
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(data, FOLDER + "-*")) {
      for (Path old : folders) {
        retired.add(new KeeperEntry(old, loop));
      }
    }
  }

  @Override
  public void listen(Listener one) {
    listener = one;
    all().forEach(member -> member.link.listen(member));
  }

  @Override
  public boolean send(KeeperMessage message) {
    if (message.kind() != KeeperMessage.Kind.START) {
      retired.forEach(member -> member.send(message));
    }
    return current.send(message);
  }

  @Override
  public void renew() {
    current.link.renew();
  }

  @Override
  public void close() {
    all().forEach(member -> member.link.close());
  }

  /** That of the keeper that starts tasks. */
  Path folder() {
    return current.folder;
  }

  private Stream<KeeperEntry> all() {
    return Stream.concat(Stream.of(current), retired.stream());
  }

  /** One keeper, and the attempts that it has told of. */
  private final class KeeperEntry implements Listener {
    final Path folder;
    final KeeperLink link;
    final Set<String> known = new HashSet<>();
    boolean hasToldAll;

    KeeperEntry(Path folder, Loop loop) throws IOException {
      this.folder = folder;
      this.link = new KeeperLink(folder, loop);
    }

    boolean send(KeeperMessage message) {
      boolean sent = link.send(message);
      if (sent && message.kind() == KeeperMessage.Kind.FORGET) {
        known.remove(message.text("id"));
        dismissIfDone();
      }
      return sent;
    }

    @Override
    public void running(AttemptId id, Progress progress) {
      known.add(id.toString());
      requireNonNull(listener).running(id, progress);
    }

    @Override
    public void ended(AttemptId id, Ending ending) {
      known.add(id.toString());
      requireNonNull(listener).ended(id, ending);
    }

    @Override
    public void ready(Set<String> told) {
      known.clear();
      known.addAll(told);
      hasToldAll = true;
      dismissIfDone();
      if (all().allMatch(member -> member.hasToldAll)) {
        requireNonNull(listener)
            .ready(all().flatMap(member -> member.known.stream()).collect(Collectors.toSet()));
      }
    }

    @Override
    public void unavailable(String cause) {
      hasToldAll = false;
      requireNonNull(listener).unavailable(cause);
    }

    private void dismissIfDone() {
      if (known.isEmpty() && retired.remove(this)) {
        Thread.ofPlatform().name("agent-keeper-end").daemon().start(this::dismiss);
      }
    }

    private void dismiss() {
      link.close();
      try {
        Trees.delete(folder);
      } catch (IOException e) {
        LOG.warn(
            "cannot remove the folder of a keeper from before the upgrade: {}",
            FileErrors.describe(e));
      }
    }
  }
}
