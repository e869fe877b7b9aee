package dev.candor.cli.vouch;

import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.RefusedException;
import dev.candor.model.access.Voucher;
import dev.candor.model.api.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets each account's token from the server, and keeps it for its next commands. */
final class Tickets {
  private static final Logger LOG = LoggerFactory.getLogger(Tickets.class);

  /** Of the fifteen minutes that the server gives. */
  private static final Duration KEPT = Duration.ofMinutes(10);

  /** A workflow's burst of commands shares one look at the name service. */
  private static final Duration GROUPS_KEPT = Duration.ofSeconds(2);

  private static final int MOST_WAITING = 512;

  private final CandorClient server;
  private final Map<String, Holder> holders = new ConcurrentHashMap<>();
  private final AtomicBoolean failing = new AtomicBoolean();

  Tickets(CandorClient server) {
    this.server = server;
  }

  /** One account's commands take turns, so a flood holds up only its own user. */
  Voucher of(String user) throws InterruptedException {
    Holder holder = holders.computeIfAbsent(user, Holder::new);
    if (!holder.places.tryAcquire()) {
      return refusal(429, "too many commands of " + user + " are starting at once");
    }
    try {
      return holder.voucher();
    } finally {
      holder.places.release();
    }
  }

  static Voucher refusal(int status, String sentence) {
    return new Voucher(null, new Problem("about:blank", "", status, sentence, null));
  }

  private final class Holder {
    final Semaphore places = new Semaphore(MOST_WAITING);
    private final String user;
    private List<String> groups = List.of();
    private @Nullable Voucher last;
    private long issuedAt;
    private long checkedAt;

    Holder(String user) {
      this.user = user;
    }

    synchronized Voucher voucher() throws InterruptedException {
      if (last == null || isOlder(checkedAt, GROUPS_KEPT)) {
        last = check();
        checkedAt = System.nanoTime();
      }
      return last;
    }

    private Voucher check() throws InterruptedException {
      try {
        List<String> present = Accounts.groupsOf(user);
        if (last != null
            && last.token() != null
            && present.equals(groups)
            && !isOlder(issuedAt, KEPT)) {
          return last;
        }
        long asked = System.nanoTime();
        Voucher fresh = new Voucher(server.access().vouch(user, present).value().token(), null);
        groups = present;
        issuedAt = asked;
        if (failing.getAndSet(false)) {
          LOG.info("the server lets this machine vouch for its users again");
        }
        return fresh;
      } catch (IOException fault) {
        return refusal(503, "this machine cannot vouch for you: " + fault.getMessage());
      } catch (ClientException fault) {
        boolean own =
            fault instanceof RefusedException refused && refused.problem().status() == 400;
        if (!own && !failing.getAndSet(true)) {
          LOG.warn("nobody gets a new ticket until this passes: {}", fault.getMessage());
        }
        return refusal(
            fault.isTemporary() ? 503 : 403,
            "this machine cannot vouch for you: " + fault.getMessage());
      }
    }

    private static boolean isOlder(long moment, Duration age) {
      return System.nanoTime() - moment > age.toNanos();
    }
  }
}
