package dev.candor.kubernetes.logs;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.text.FileErrors;
import dev.candor.store.StreamEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The server's copies of the logs of submitted tasks, by their pods' uids, within a bound on its
 * disk.
 */
public final class LogCopies implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogCopies.class);
  private static final long MOST_BYTES = 2L << 30;
  private static final Duration KEPT_FOR = Duration.ofDays(7);

  private final Api api;
  private final View view;
  private final Path folder;
  private final Streams streams = new Streams();
  private final Map<String, LogFile> copies = new ConcurrentHashMap<>();
  private final Map<String, Follower> followers = new ConcurrentHashMap<>();
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("candor-pod-log").factory());

  public LogCopies(Api api, View view, Path folder) throws IOException {
    this.api = api;
    this.view = view;
    this.folder =
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (Stream<Path> earlier = Files.list(folder)) {
      for (Path each : earlier.filter(Files::isDirectory).toList()) {
        copies.put(each.getFileName().toString(), LogFile.load(each));
      }
    }
    trim();
  }

  /** Copies the pod's log until the pod is over. */
  public CompletableFuture<Boolean> follow(Pod pod) {
    Meta meta = pod.metadata();
    Follower follower =
        followers.computeIfAbsent(
            meta.uid(),
            uid -> {
              Follower fresh =
                  new Follower(
                      api,
                      copies.computeIfAbsent(uid, _ -> new LogFile(folder.resolve(uid))),
                      streams,
                      this::trim,
                      () ->
                          view.pods
                              .find(meta.key())
                              .filter(found -> found.metadata().uid().equals(uid)));
              threads.execute(
                  () -> {
                    fresh.run();
                    followers.remove(uid);
                  });
              return fresh;
            });
    return follower.done;
  }

  /** The pod has changed. */
  public void nudge(String uid) {
    Optional.ofNullable(followers.get(uid)).ifPresent(Follower::nudge);
  }

  /** Empty if there is no copy. */
  Optional<LogFile> find(String uid) {
    return Optional.ofNullable(copies.get(uid));
  }

  /** Returns whether the copy has all that was written until now, as far as is known. */
  boolean catchUp(String uid) {
    Follower follower = followers.get(uid);
    return follower == null || follower.catchUp();
  }

  /** At most so many of the last bytes. Empty if there is no copy. */
  public Optional<StreamEnd> end(String uid, int most) throws IOException {
    LogFile copy = copies.get(uid);
    if (copy == null) {
      return Optional.empty();
    }
    LogFile.Stretch last = copy.read(copy.length() - most, most);
    return Optional.of(new StreamEnd(copy.length(), last.start(), last.bytes()));
  }

  /** The store has all of it, or there is nothing. */
  public void discard(String uid) throws IOException {
    LogFile copy = copies.remove(uid);
    if (copy != null) {
      copy.delete();
    }
  }

  /** Those that have ended go first, the oldest first; then the beginnings of the largest. */
  private synchronized void trim() {
    Map<String, Long> sizes = new HashMap<>();
    Map<String, Instant> ended = new HashMap<>();
    copies.forEach(
        (uid, copy) -> {
          sizes.put(uid, copy.size());
          if (!followers.containsKey(uid)) {
            ended.put(uid, copy.changedAt());
          }
        });
    long excess = sizes.values().stream().mapToLong(Long::longValue).sum() - MOST_BYTES;
    try {
      for (Map.Entry<String, Instant> old :
          ended.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
        if (excess > 0 || old.getValue().plus(KEPT_FOR).isBefore(Instant.now())) {
          excess -= sizes.getOrDefault(old.getKey(), 0L);
          discard(old.getKey());
        }
      }
      while (excess > 0 && !copies.isEmpty()) {
        LogFile largest = Collections.max(copies.values(), Comparator.comparingLong(LogFile::size));
        long before = largest.size();
        excess = largest.dropOldest() ? excess - (before - largest.size()) : 0;
      }
    } catch (IOException failure) {
      LOG.warn(
          "old copies of pods' logs cannot be deleted from {}: {}",
          folder,
          FileErrors.describe(failure));
    }
  }

  /** No copy is written to once this returns. */
  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }
}
