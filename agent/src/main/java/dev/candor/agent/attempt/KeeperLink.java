package dev.candor.agent.attempt;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.agent.keeper.Channel;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Keeper;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Progress;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Linux;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the agent connected to the keeper of one folder, and starts one whenever there is none. */
final class KeeperLink implements KeeperLine, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KeeperLink.class);
  private static final Duration BETWEEN_KNOCKS = Duration.ofMillis(10);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Path folder;
  private final Loop loop;
  private final Loop writer = new Loop("agent-keeper-writer");
  private final CompletableFuture<Optional<Listener>> listener = new CompletableFuture<>();
  private final Thread thread;

  /** The last one that this agent started. */
  private volatile @Nullable Process process;

  private volatile @Nullable Channel connection;
  private volatile boolean hungUp;
  private volatile boolean closed;

  // The loop's.
  private @Nullable Channel ready;
  private final Set<String> told = new HashSet<>();

  /** Begins at once, since a keeper takes a moment to start. */
  KeeperLink(Path folder, Loop loop) throws IOException {
    this.folder = Files.createDirectories(folder, PrivateFiles.FOLDER);
    this.loop = loop;
    thread = Thread.ofPlatform().name("agent-keeper").daemon().start(this::stayConnected);
  }

  @Override
  public void listen(Listener one) {
    listener.complete(Optional.of(one));
  }

  @Override
  public boolean send(KeeperMessage message) {
    if (ready != null) {
      ready.send(message);
    }
    return ready != null;
  }

  @Override
  public void renew() {
    Process own = process;
    if (ready != null && (own == null || !own.isAlive())) {
      hungUp = true;
      ready.hangUp();
      ready = null;
    }
  }

  private void stayConnected() {
    while (!closed) {
      try {
        Optional<SocketChannel> socket = knock();
        if (socket.isPresent()) {
          converse(socket.get());
        } else {
          ensureProcess();
          LockSupport.parkNanos(BETWEEN_KNOCKS.toNanos());
        }
      } catch (IOException e) {
        tell(
            one ->
                one.unavailable(
                    "the node's keeper process cannot start: " + FileErrors.describe(e)));
        LockSupport.parkNanos(AFTER_FAILURE.toNanos());
      }
    }
  }

  private Optional<SocketChannel> knock() throws IOException {
    SocketChannel socket = SocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      Linux.withShortPath(
          folder, path -> socket.connect(UnixDomainSocketAddress.of(path.resolve(Keeper.SOCKET))));
      return Optional.of(socket);
    } catch (IOException nobodyThere) {
      socket.close();
      return Optional.empty();
    }
  }

  private void ensureProcess() throws IOException {
    Process last = process;
    if (last != null && last.isAlive()) {
      return;
    }
    process = null;
    if (last != null
        && connection == null
        && last.exitValue() != 0
        && last.exitValue() != Keeper.NOT_NEEDED) {
      throw new IOException("see " + folder.resolve(KeeperProcess.LOG));
    }
    connection = null;
    process = KeeperProcess.start(folder).orElse(null);
  }

  private void converse(SocketChannel socket) {
    try (Channel channel = new Channel(socket, loop, writer)) {
      hungUp = false;
      connection = channel;
      if (closed) {
        channel.hangUp();
      }
      channel.listen(
          messages -> tell(one -> messages.forEach(message -> received(one, channel, message))));
    }
    boolean expected = hungUp || closed;
    loop.post(
        () -> {
          if (ready != null && !expected) {
            LOG.warn("the keeper process died, and its tasks with it; starting another");
          }
          ready = null;
          told.clear();
        });
  }

  private void tell(Consumer<Listener> news) {
    listener.join().ifPresent(one -> loop.post(() -> news.accept(one)));
  }

  private void received(Listener one, Channel channel, KeeperMessage message) {
    if (ready == null && message.find("id") != null) {
      told.add(message.text("id"));
    }
    switch (message.kind()) {
      case RUNNING -> one.running(AttemptId.parse(message.text("id")), Progress.of(message));
      case ENDED -> one.ended(AttemptId.parse(message.text("id")), Ending.of(message));
      case READY -> {
        ready = channel;
        one.ready(Set.copyOf(told));
      }
      case START, STOP, LEASE, SIGNAL, LIMIT, FORGET -> {}
    }
  }

  /** A keeper that has no task ends now, and one that has stays. */
  @Override
  public void close() {
    closed = true;
    listener.complete(Optional.empty());
    Channel channel = connection;
    if (channel != null) {
      channel.hangUp();
    }
    LockSupport.unpark(thread);
    try {
      thread.join(PATIENCE);
      Process own = process;
      if (own != null && connection == null) {
        own.destroyForcibly(); // This keeper was never given a task, so killing it loses none.
      }
      if (own != null && (connection == null || Files.notExists(folder.resolve(Keeper.PID)))) {
        own.waitFor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      Stream.ofNullable(connection).forEach(Channel::close);
      writer.close();
    }
  }
}
