package dev.candor.agent.check;

import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the node's checks, each at the interval and at once after an attempt has failed, and says
 * why the node is out of service. Call it on the loop; the checks run on threads of their own.
 */
public final class Checks implements AutoCloseable {
  /** However many attempts fail, a check takes no more than about a fifth of the time. */
  private static final long RESTS_PER_RUN = 4;

  private static final long SHORTEST_REST_MILLIS = 250;
  private static final long LONGEST_REST_MILLIS = 5_000;
  private static final Duration TO_KILL_PROGRAMS = Duration.ofSeconds(2);

  private final EventLoop loop;
  private final long intervalMillis;
  private final List<Watch> watches;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("agent-check-", 0).daemon().factory());
  private final Flapping flapping = new Flapping();
  private final List<Waiter> waiters = new ArrayList<>();
  private Consumer<@Nullable String> onChange = _ -> {};
  private BooleanSupplier mayReturn = () -> true;
  private @Nullable String fault;

  /** Counts the questions, so that an answer is known to be from a run that began after one. */
  private long asked = 1;

  /** Work that blocks, and says why the node is unfit. */
  public interface Work {
    Optional<String> run() throws InterruptedException;
  }

  private record Waiter(long question, Runnable then) {}

  public Checks(EventLoop loop, Duration interval, List<Check> checks) {
    this.loop = loop;
    intervalMillis = interval.toMillis();
    watches = checks.stream().map(Watch::new).toList();
  }

  /** The supplier says whether the server has been sent all that a fault may have to explain. */
  public void begin(Consumer<@Nullable String> changes, BooleanSupplier allTold) {
    onChange = changes;
    mayReturn = allTold;
    watches.forEach(watch -> watch.applies = watch.check.applies());
    watches.stream().filter(watch -> watch.applies).forEach(Watch::start);
    watches.stream().filter(watch -> !watch.applies).forEach(watch -> watch.next(intervalMillis));
  }

  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  /** Goes on once each check has answered for the first time, or one has failed. */
  public void afterFirstAnswers(Runnable then) {
    await(1, then);
  }

  /** Goes on once each check has answered from a run that began after now, or one has failed. */
  public void afterFreshAnswers(Runnable then) {
    await(++asked, then);
  }

  private void await(long question, Runnable then) {
    if (isAnswered(question)) {
      then.run();
    } else {
      waiters.add(new Waiter(question, then));
      watches.forEach(Watch::hurry);
    }
  }

  private boolean isAnswered(long question) {
    return fault != null
        || watches.stream().allMatch(watch -> !watch.applies || watch.answered >= question);
  }

  /** Does work beside the check's own runs. If it fails, so has the check, until its next run. */
  public void perform(Check check, Work work, Consumer<Optional<String>> then) {
    offLoop(
        work,
        failure -> {
          failure.ifPresent(
              why ->
                  watches.stream()
                      .filter(watch -> watch.check.equals(check))
                      .forEach(watch -> watch.fail(why)));
          then.accept(failure);
        });
  }

  /** Does work whose failure says nothing of the node. */
  public void offLoop(Work work, Consumer<Optional<String>> then) {
    if (!threads.isShutdown()) {
      threads.execute(
          () -> {
            try {
              Optional<String> failure = work.run();
              loop.post(() -> then.accept(failure));
            } catch (InterruptedException closed) {
              // What is left undone, the next agent does.
            } catch (RuntimeException bug) {
              String why = "the agent failed in a check: " + Words.printable(bug.toString());
              loop.post(() -> then.accept(Optional.of(why)));
            }
          });
    }
  }

  private void update() {
    long now = loop.millis();
    String before = fault;
    Optional<String> failing =
        watches.stream().flatMap(watch -> watch.failure.stream()).findFirst();
    if (failing.isPresent()) {
      if (before == null) {
        flapping.departed(now);
      }
      fault = failing.get();
      flapping.failing(fault, now);
    } else if (before != null) {
      fault = flapping.hold(now).orElse(mayReturn.getAsBoolean() ? null : before);
    }
    if (!Objects.equals(before, fault)) {
      onChange.accept(fault);
    }
    List<Waiter> due = waiters.stream().filter(waiter -> isAnswered(waiter.question())).toList();
    waiters.removeIf(waiter -> isAnswered(waiter.question()));
    due.forEach(waiter -> waiter.then().run());
  }

  /** Kills the programs that run. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(TO_KILL_PROGRAMS.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** One check, of which one run at a time is under way. */
  private final class Watch {
    final Check check;
    boolean applies;
    long answered;
    Optional<String> failure = Optional.empty();
    private boolean running;
    private boolean overtaken;
    private long restedAt;
    private Loop.Timer timer = Loop.Timer.NONE;

    Watch(Check check) {
      this.check = check;
    }

    void next(long millis) {
      timer.cancel();
      timer = loop.after(millis, this::tick);
    }

    private void tick() {
      applies = check.applies();
      if (applies || failure.isPresent()) {
        start();
      } else {
        next(intervalMillis);
        update();
      }
    }

    void hurry() {
      if (applies && !running && waiters.stream().anyMatch(each -> each.question() > answered)) {
        next(Math.max(0, restedAt - loop.millis()));
      }
    }

    void start() {
      running = true;
      overtaken = false;
      long question = asked;
      long began = loop.millis();
      offLoop(check::run, answer -> finish(question, began, answer));
    }

    private void finish(long question, long began, Optional<String> answer) {
      long now = loop.millis();
      running = false;
      answered = question;
      failure = overtaken ? failure : answer;
      restedAt =
          now
              + Math.clamp(
                  RESTS_PER_RUN * (now - began), SHORTEST_REST_MILLIS, LONGEST_REST_MILLIS);
      next(intervalMillis);
      update();
      hurry();
    }

    void fail(String why) {
      failure = Optional.of(why);
      overtaken = true;
      if (!running) {
        next(intervalMillis);
      }
      update();
    }
  }
}
