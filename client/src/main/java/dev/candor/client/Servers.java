package dev.candor.client;

import static java.util.Objects.requireNonNull;

import dev.candor.model.text.Durations;
import java.io.EOFException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's addresses, and when to send a request again: after a 429 always, since nothing was
 * done; after any other failure only if a repeat is harmless.
 */
final class Servers {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
  private static final Duration FOR_A_RESTART = Duration.ofSeconds(3);
  private static final Duration FOR_A_FAILOVER = Duration.ofSeconds(15);
  private static final Duration FOR_OVERLOAD = Duration.ofMinutes(2);
  private static final Duration BEFORE_REMARK = Duration.ofSeconds(2);

  /** An answer that takes longer raises the question whether the server is frozen. */
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);

  private static final int FIRST_CHECK_MILLIS = 2_000;
  private static final int LONGEST_CHECK_MILLIS = 8_000;

  /** What comes of sending a request twice. */
  enum Repeat {
    /** It only reads. */
    READS,
    /** The same, but a 503 may be about a node, and no other server would do better. */
    READS_A_NODE,
    /** It has an idempotency key. */
    KEYED,
    /** It sets something, to the same value each time. */
    SETS,
    /** The second would fail, or make a second thing. */
    DIFFERS
  }

  private final List<Endpoint> endpoints;
  private final Consumer<String> remarks;
  private final AtomicInteger current = new AtomicInteger();

  Servers(List<Endpoint> endpoints, Consumer<String> remarks) {
    if (endpoints.isEmpty()) {
      throw new IllegalArgumentException("a client needs the address of at least one server");
    }
    this.endpoints = endpoints;
    this.remarks = remarks;
  }

  /** The one that answered last. */
  URI current() {
    return endpoints.get(current.get()).address();
  }

  <T> T send(Repeat repeat, Function<Endpoint, T> request) {
    long began = System.nanoTime();
    Duration pause = FIRST_PAUSE;
    int checkMillis = FIRST_CHECK_MILLIS;
    boolean remarked = false;
    ClientException unanswered = null;
    while (true) {
      Round<T> round = new Round<>(repeat, request, checkMillis);
      Optional<T> answer = round.play();
      if (answer.isPresent()) {
        return answer.get();
      }
      ClientException fault = requireNonNull(round.fault);
      unanswered = round.unanswered == null ? unanswered : round.unanswered;
      Duration patience = patience(repeat, fault);
      Duration wait = overload(fault).map(Servers::spread).orElse(pause);
      Duration spent = Duration.ofNanos(System.nanoTime() - began).plus(wait);
      if (spent.compareTo(patience) > 0) {
        // A try that may have taken effect matters more than why the later ones failed.
        throw Objects.requireNonNullElse(unanswered, fault);
      }
      if (!remarked && spent.compareTo(BEFORE_REMARK) > 0 && !patience.equals(FOR_A_RESTART)) {
        remarked = true;
        remarks.accept(
            "%s; trying again for up to %s"
                .formatted(
                    fault.getMessage().replaceFirst("[;,] (so )?try again$", ""),
                    Durations.format(patience.toMillis())));
      }
      sleep(wait, fault);
      if (fault.getCause() instanceof SocketTimeoutException) {
        // None has answered. Servers that all seem frozen are more likely slow.
        checkMillis = Math.min(2 * checkMillis, LONGEST_CHECK_MILLIS);
      }
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
  }

  /** One try at each address, from the one that answered last. */
  private final class Round<T> {
    private final Repeat repeat;
    private final Function<Endpoint, T> request;
    private final int checkMillis;
    private @Nullable ClientException fault;

    /** The failure of a try at a keyed request that was sent, and whose answer was lost. */
    private @Nullable ClientException unanswered;

    Round(Repeat repeat, Function<Endpoint, T> request, int checkMillis) {
      this.checkMillis = checkMillis;
      this.repeat = repeat;
      this.request = request;
    }

    Optional<T> play() {
      int first = current.get();
      for (int step = 0; step < endpoints.size(); step++) {
        int index = (first + step) % endpoints.size();
        Endpoint endpoint = endpoints.get(index);
        if (Thread.currentThread().isInterrupted()) {
          // Whoever wanted this has given up, so it must not take effect later.
          throw interrupted(endpoint);
        }
        boolean sent = false;
        try {
          if (endpoints.size() > 1 && (repeat == Repeat.SETS || repeat == Repeat.DIFFERS)) {
            // A frozen server would carry it out on waking, perhaps after a later change.
            endpoint.checkHealth(checkMillis);
          }
          sent = true;
          T answer =
              endpoints.size() == 1
                  ? request.apply(endpoint)
                  : watched(endpoint, request, checkMillis);
          current.set(index);
          return Optional.of(answer);
        } catch (ClientException failed) {
          if (overload(failed).isPresent()) {
            fault = failed;
            current.set(index);
            break; // All ways lead to the same leader.
          }
          if (!failed.isTemporary() || (sent && repeat == Repeat.DIFFERS)) {
            throw failed;
          }
          if (repeat == Repeat.KEYED && failed.getCause() instanceof EOFException) {
            unanswered = failed;
          }
          // A server's own word on the trouble says more than another's silence.
          fault = fault instanceof RefusedException ? fault : failed;
        }
      }
      return Optional.empty();
    }
  }

  /** A slow answer is waited for, as long as the server shows that it is awake. */
  private static <T> T watched(Endpoint endpoint, Function<Endpoint, T> request, int checkMillis) {
    FutureTask<T> answer = new FutureTask<>(() -> request.apply(endpoint));
    Thread.ofPlatform().name("candor-request").daemon().start(answer);
    while (true) {
      try {
        return answer.get(BETWEEN_CHECKS.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        try {
          endpoint.checkHealth(checkMillis);
        } catch (ClientException unwell) {
          if (!answer.isDone()) {
            throw unwell;
          }
        }
      } catch (ExecutionException wrapper) {
        throw wrapper.getCause() instanceof RuntimeException cause
            ? cause
            : new IllegalStateException(wrapper);
      } catch (InterruptedException _) {
        answer.cancel(true);
        Thread.currentThread().interrupt();
        throw interrupted(endpoint);
      }
    }
  }

  private static UnreachableException interrupted(Endpoint endpoint) {
    return new UnreachableException(endpoint.address(), new InterruptedIOException("interrupted"));
  }

  private Duration patience(Repeat repeat, ClientException fault) {
    if (overload(fault).isPresent()) {
      return FOR_OVERLOAD;
    }
    if (endpoints.size() > 1) {
      return repeat == Repeat.READS_A_NODE ? Duration.ZERO : FOR_A_FAILOVER;
    }
    if (repeat != Repeat.KEYED) {
      return Duration.ZERO;
    }
    return fault instanceof RefusedException ? FOR_A_FAILOVER : FOR_A_RESTART;
  }

  private static Optional<Duration> overload(ClientException fault) {
    return fault instanceof RefusedException refusal ? refusal.overloadPause() : Optional.empty();
  }

  /** Never sooner than was asked, and not all clients in the same instant. */
  private static Duration spread(Duration asked) {
    return asked.plusMillis(ThreadLocalRandom.current().nextLong(1 + asked.toMillis() / 2));
  }

  private static void sleep(Duration pause, ClientException fault) {
    try {
      Thread.sleep(pause);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw fault;
    }
  }
}
