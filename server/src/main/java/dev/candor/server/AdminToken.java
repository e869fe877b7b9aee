package dev.candor.server;

import dev.candor.server.access.Tokens;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.time.Clocks;
import dev.candor.store.StoredToken;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's one built-in admin token, and this data folder's copy of it. A server that joins a
 * shared store leaves the token as it finds it, unless it was given one.
 */
final class AdminToken {
  private static final Logger LOG = LoggerFactory.getLogger(AdminToken.class);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final DataFolder folder;
  private final String secret;
  private final boolean given;
  private volatile boolean inFolder;

  AdminToken(DataFolder folder, @Nullable String given) {
    this.folder = folder;
    this.secret = folder.chooseAdminToken(given);
    this.given = given != null;
    this.inFolder = folder.hasAdminToken();
  }

  /**
   * Stores it when this server first leads. A standby may wait for months, and must not bring back
   * a token that was replaced meanwhile. The result completes once the folder has it too.
   */
  CompletableFuture<?> storeBy(DecisionLoop loop, Tokens tokens, boolean shared, String account) {
    if (given) {
      write();
    }
    long began = Clocks.steadyMillis();
    Command<Boolean> store =
        (cluster, now) -> {
          boolean ours =
              (given
                      && !tokens.isNewer(
                          StoredToken.ADMIN_ID, now - (Clocks.steadyMillis() - began)))
                  || !shared
                  || !tokens.exists(StoredToken.ADMIN_ID)
                  || tokens.isAdminToken(secret);
          if (ours) {
            var _ =
                Commands.write(new Write.TokenSaved(tokens.admin(secret, account, now)))
                    .apply(cluster, now);
          }
          return _ -> ours;
        };
    return loop.openWith(store)
        .thenAccept(
            ours -> {
              if (ours && !inFolder) {
                write();
              } else if (!ours && inFolder) {
                LOG.info("admin.token in the data folder is not this cluster's admin token");
              }
            });
  }

  private void write() {
    folder.writeAdminToken(secret);
    inFolder = true;
  }

  /** Waits while it is undecided whether this server founds the cluster. */
  String await(BooleanSupplier decided) {
    while (!inFolder && !decided.getAsBoolean()) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    if (!inFolder) {
      throw new StartFailure(
          "the cluster's admin token is in the data folder of its first server; set CANDOR_ADMIN_TOKEN to it");
    }
    return secret;
  }
}
