package dev.candor.faults;

import java.util.function.Consumer;

/** A machine on which a server is started again whenever it has died. */
final class VirtualServer {
  final Host host;
  private final Stage stage;
  private ServerProcess process;

  VirtualServer(Stage stage, String name) {
    this.stage = stage;
    this.host = new Host(stage.world(), name);
    start();
  }

  private void start() {
    stage.world().note(host.name, "the server starts");
    process = new ServerProcess(stage, this);
  }

  /** A frozen process takes connections, and does nothing with them. */
  void reach(Consumer<ServerProcess> visit, Runnable refusal) {
    ServerProcess listening = process;
    if (listening.program.isDead()) {
      refusal.run();
    } else {
      listening.program.run(() -> visit.accept(listening));
    }
  }

  boolean seemsToLead() {
    return !process.program.isDead() && process.isServing();
  }

  void freeze(long millis) {
    process.program.freeze(millis);
  }

  void kill(long downMillis) {
    if (!process.program.isDead()) {
      process.program.kill();
      stage.world().after(downMillis, this::start);
    }
  }
}
