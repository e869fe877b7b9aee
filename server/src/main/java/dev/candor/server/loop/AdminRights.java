package dev.candor.server.loop;

import dev.candor.model.api.Role;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.Job;
import dev.candor.model.job.Submitter;
import dev.candor.scheduler.Scheduler;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An admin's job may run as root, or under an agent's own account. It keeps that right only while
 * the token that submitted it is good. A loss is stored with the revocation, and is for good.
 */
final class AdminRights {
  private final Map<String, StoredToken> tokens = new HashMap<>();

  /** Ids that have got a new secret since the last review. */
  private final Set<String> replaced = new HashSet<>();

  private final Scheduler scheduler;
  private final Consumer<Write> writes;

  /** Null until the federation has been asked. */
  private @Nullable Set<String> federationAdmins;

  private boolean due = true;
  private long nextExpiry = Long.MAX_VALUE;

  AdminRights(List<StoredToken> all, Scheduler scheduler, Consumer<Write> writes) {
    this.scheduler = scheduler;
    this.writes = writes;
    all.forEach(this::add);
  }

  private void add(StoredToken token) {
    if (token.role() == Role.ADMIN
        && token.isConfirmed()
        && !token.id().startsWith(StoredToken.LOGIN)) {
      noteExpiry(token);
      StoredToken old = tokens.put(token.id(), token);
      if (old != null && !old.hash().equals(token.hash())) {
        replaced.add(token.id());
        due = true;
      }
    }
  }

  private void noteExpiry(StoredToken token) {
    nextExpiry =
        Math.min(nextExpiry, Objects.requireNonNullElse(token.expiresAt(), Long.MAX_VALUE));
  }

  void observe(Write write) {
    if (write instanceof Write.TokenSaved(StoredToken token)) {
      add(token);
    } else if (write instanceof Write.TokenRevoked(String id)) {
      due |= tokens.remove(id) != null;
    }
  }

  /** A token may have been revoked while its submit was on the way. */
  void submitted(Submitter submitter) {
    due |= submitter.admin() && submitter.token() != null && !holds(submitter);
  }

  void setFederationAdmins(Set<String> users) {
    due |= !users.equals(federationAdmins);
    federationAdmins = users;
  }

  /** Comes before each pass, so that nothing starts with rights that are gone. */
  void review(long now) {
    if (now >= nextExpiry) {
      due |= tokens.values().removeIf(token -> token.hasExpired(now));
      nextExpiry = Long.MAX_VALUE;
      tokens.values().forEach(this::noteExpiry);
    }
    if (due) {
      for (Job job : scheduler.dropAdminRights(submitter -> !holds(submitter))) {
        writes.accept(
            new Write.Changed(
                ChangeView.of(
                    now,
                    "the revocation of its token",
                    ChangeView.Subject.JOB,
                    job.id(),
                    "stripped of an admin's rights")));
      }
      replaced.clear();
      due = false;
    }
  }

  /** A router does not say which token it saw, and the first release did not store it. */
  private boolean holds(Submitter submitter) {
    if (submitter.cluster() != null) {
      return federationAdmins == null || federationAdmins.contains(submitter.user());
    }
    String id = submitter.token();
    return id == null
        ? tokens.values().stream().anyMatch(token -> token.user().equals(submitter.user()))
        : tokens.containsKey(id) && !replaced.contains(id);
  }
}
