package dev.candor.agent.hook;

import dev.candor.agent.process.Account;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the name service once for a burst of one user's tasks, and not for each. */
final class RecentAccounts {
  private static final long FRESH_NANOS = Duration.ofSeconds(1).toNanos();

  private record Answer(Account account, long at) {}

  private volatile @Nullable Answer latest;

  Optional<Account> named(String name) {
    Answer known = latest;
    long now = System.nanoTime();
    if (known != null && known.account().name().equals(name) && now - known.at() < FRESH_NANOS) {
      return Optional.of(known.account());
    }
    Optional<Account> found = Account.named(name);
    found.ifPresent(account -> latest = new Answer(account, now));
    return found;
  }
}
