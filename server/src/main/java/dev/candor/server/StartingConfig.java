package dev.candor.server;

import dev.candor.model.api.ConfigView;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.scheduler.Refusal;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** The configuration file that a start applies, by the same way as a request would. */
record StartingConfig(Path file, String text, Config config) {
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

  /** Starts the loop with this as its first command, so that no pass uses the older one. */
  void startWith(DecisionLoop loop, String account) {
    CompletableFuture<ConfigView> applied = loop.submit(Commands.configure(text, config, account));
    loop.start();
    try {
      DecisionLoop.await(applied);
    } catch (Refusal refusal) {
      throw new StartFailure(file + ": " + refusal.getMessage());
    }
  }
}
