package dev.candor.server;

import dev.candor.model.api.ConfigView;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.server.access.Tokens;
import dev.candor.server.loop.AccessCommands;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.time.Clocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The configuration file that a start applies, by the same way as a request would. */
record StartingConfig(Path file, String text, Config config) {
  private static final Logger LOG = LoggerFactory.getLogger(StartingConfig.class);

  static StartingConfig read(Path file) {
    try {
      String text = Document.read(file, Document.MAX_BYTES);
      return new StartingConfig(file, text, Config.parse(text));
    } catch (InvalidInput fault) {
      throw new StartFailure(fault.in(file.toString()));
    } catch (IOException failure) {
      throw StartFailure.cannot("read", file, failure);
    }
  }

  /**
   * Applies it when this server first leads, before any pass uses the older one. A standby may wait
   * for months, and must not undo what was applied meanwhile.
   */
  CompletableFuture<ConfigView> applyBy(
      DecisionLoop loop, Tokens tokens, boolean shared, String account) {
    long began = Clocks.steadyMillis();
    // Nobody has signed in at a first start, so only what is surely a slip is worth a warning.
    var _ =
        loop.openWith(
                Commands.read(
                    inspector -> AccessCommands.knownNames(inspector, config, tokens.all())))
            .thenAcceptAsync(
                known ->
                    known
                        .slips(config.names().toList())
                        .forEach(slip -> LOG.warn("{}: {}", file, slip)));
    return loop.openWith(
            shared
                ? Commands.configureUnlessNewer(
                    text, config, account, () -> Clocks.steadyMillis() - began)
                : Commands.configure(text, config, account))
        .exceptionally(
            refusal -> {
              throw new StartFailure(file + ": " + refusal.getMessage());
            });
  }
}
