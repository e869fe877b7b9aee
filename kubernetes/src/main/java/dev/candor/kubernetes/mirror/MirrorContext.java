package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.api.Api;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Pods;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.loop.Commands;
import dev.candor.server.report.LogRateLimiter;
import dev.candor.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What all parts of one mirror share: the time, the scheduler, and the ways into and out of the
 * deciding thread.
 */
final class MirrorContext {
  record Timer(long at, long order, Runnable work) {}

  private static final Logger LOG = LoggerFactory.getLogger(MirrorContext.class);

  final KubernetesClients clients;
  final Scheduler scheduler;
  final Consumer<Write> writes;
  long now;

  /** Whether the news that has been read is all up to date. */
  boolean current;

  final Host host;

  private final Queue<Runnable> news = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean calledAtOnce = new AtomicBoolean();
  private final AtomicBoolean calledSoon = new AtomicBoolean();
  private final SortedSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
  private final LogRateLimiter<String> warnings = new LogRateLimiter<>();
  private List<Runnable> effects = new ArrayList<>();
  private long timersSet;
  private volatile boolean over;

  MirrorContext(KubernetesClients clients, Scheduler scheduler, Consumer<Write> writes, Host host) {
    this.clients = clients;
    this.scheduler = scheduler;
    this.writes = writes;
    this.host = host;
  }

  /** Now, as Kubernetes writes it. */
  String timestamp() {
    return Instant.ofEpochMilli(now + scheduler.clockOffset())
        .truncatedTo(ChronoUnit.SECONDS)
        .toString();
  }

  Pods pods() {
    return scheduler.pods(now);
  }

  /** The attempt that stands for the pod, unless that has ended. */
  Optional<LiveState.LiveAttempt> live(TrackedPod tracked) {
    return Optional.ofNullable(tracked.attempt).flatMap(pods()::attempt);
  }

  /** Has the deciding thread run it in its next turn. Any thread may call this. */
  void post(Runnable item, boolean atOnce) {
    news.add(item);
    if (!over && (atOnce ? calledAtOnce : calledSoon).compareAndSet(false, true)) {
      if (atOnce) {
        host.loop().wake();
      } else {
        var _ = host.loop().submitSoon(Commands.read(_ -> true));
      }
    }
  }

  void readNews() {
    calledAtOnce.set(false);
    calledSoon.set(false);
    // What comes meanwhile has called for a turn of its own.
    for (int left = news.size(); left > 0; left--) {
      news.remove().run();
    }
  }

  Timer at(long moment, Runnable work) {
    Timer timer = new Timer(moment, timersSet++, work);
    timers.add(timer);
    return timer;
  }

  void cancel(Timer timer) {
    timers.remove(timer);
  }

  void after(Duration delay, Runnable work) {
    at(now + delay.toMillis(), work);
  }

  void runTimers() {
    while (!timers.isEmpty() && timers.first().at() <= now) {
      timers.removeFirst().work().run();
    }
  }

  OptionalLong nextTimer() {
    return timers.isEmpty() ? OptionalLong.empty() : OptionalLong.of(timers.first().at());
  }

  /**
   * Makes the request once this turn is committed. Its success shows in a watch; of a failure, the
   * deciding thread is told.
   */
  void call(Function<Api, Answer> request, Consumer<Answer> onFailure) {
    onceCommitted(() -> clients.calls.execute(errand(request, onFailure)));
  }

  /** The same for a request that waits for a kubelet, and so must not hold up the others. */
  void callAside(Function<Api, Answer> request, Consumer<Answer> onFailure) {
    onceCommitted(() -> Thread.startVirtualThread(errand(request, onFailure)));
  }

  /** The request, for another thread to make. */
  Runnable errand(Function<Api, Answer> request, Consumer<Answer> onFailure) {
    return () -> {
      if (!over) {
        Answer answer =
            host.leads().getAsBoolean()
                ? request.apply(clients.api)
                : new Answer(0, "this server is not sure that it leads");
        if (!answer.succeeded()) {
          post(() -> onFailure.accept(answer), false);
        }
      }
    };
  }

  void onceCommitted(Runnable effect) {
    effects.add(effect);
  }

  List<Runnable> takeEffects() {
    List<Runnable> taken = effects;
    effects = new ArrayList<>();
    return taken;
  }

  /** At most one line in a while on each subject. */
  void warn(String subject, String line) {
    if (warnings.admits(List.of(subject), now)) {
      LOG.warn("{}", Words.printable(line));
    }
  }

  void end() {
    over = true;
  }
}
