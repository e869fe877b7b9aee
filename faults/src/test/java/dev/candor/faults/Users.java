package dev.candor.faults;

import dev.candor.model.config.Config;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.JobCommands;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** People who submit, cancel and configure, and try again until a server confirms it. */
final class Users {
  private static final long PATIENCE_MILLIS = 3_000;
  private static final Submitter ANN = new Submitter("ann", false, null);

  private final Stage stage;
  private final World world;
  private final Host host;
  private int unconfirmed;

  /** What a request does at a server. It may leave a check, to be made when the reply is sent. */
  private interface Errand {
    void run(ServerProcess server, Consumer<Runnable> reply);
  }

  Users(Stage stage) {
    this.stage = stage;
    this.world = stage.world();
    this.host = new Host(world, "user");
  }

  boolean areSatisfied() {
    return unconfirmed == 0;
  }

  void plan(long withinMillis) {
    configure(0);
    for (int job = world.dice.nextInt(3, 8); job > 0; job--) {
      submit("j" + job, world.dice.nextLong(withinMillis));
    }
    if (world.oneIn(2)) {
      world.after(world.dice.nextLong(withinMillis), this::cancel);
    }
    while (world.oneIn(3)) {
      configure(world.dice.nextLong(withinMillis));
    }
  }

  private void configure(long delay) {
    String text =
        "{node_timeout: %s, preemption: {rules: [priority], after: 1s}}"
            .formatted(world.pick(List.of("3s", "8s", "8s", "20s")));
    Config config = Config.parse(text);
    insist(
        delay,
        text,
        (server, reply) ->
            server.ask(Commands.configure(text, config, "ann"), _ -> reply.accept(() -> {})));
  }

  private void cancel() {
    if (!stage.audit().liveJobs().isEmpty()) {
      long job = world.pick(stage.audit().liveJobs());
      insist(
          0,
          "cancel " + job,
          (server, reply) ->
              server.ask(
                  JobCommands.cancel(job, "ann"),
                  _ -> reply.accept(() -> stage.audit().cancelAcknowledged(job))));
    }
  }

  private void submit(String name, long delay) {
    String file =
        "{name: %s, command: [x], count: %d, resources: {cpu: %d}, priority: %d, retries: %d, retry_delay: 1s, grace: 2s, gang: %s, %s}"
            .formatted(
                name,
                world.dice.nextInt(1, 3),
                world.dice.nextInt(1, 3),
                world.dice.nextInt(2),
                world.dice.nextInt(2),
                world.oneIn(4),
                world.pick(List.of("", "", "on_disconnect: keep", "on_disconnect: stop")));
    List<JobSpec> specs = JobFile.parse(file).jobs();
    insist(
        delay,
        file,
        (server, reply) ->
            server.submitOnce(
                name, specs, ANN, id -> reply.accept(() -> stage.audit().acknowledged(id, name))));
  }

  private void insist(long delay, String what, Errand errand) {
    unconfirmed++;
    world.after(delay, new Request(what, errand)::send);
  }

  private final class Request {
    private final String what;
    private final Errand errand;
    private boolean confirmed;
    private int tries;

    Request(String what, Errand errand) {
      this.what = what;
      this.errand = errand;
    }

    /** Any server that thinks it leads may get it, a deposed one too. */
    void send() {
      if (confirmed) {
        return;
      }
      if (tries++ == 0) {
        world.note(host.name, "asks for %s", what);
      }
      List<VirtualServer> leaders =
          stage.servers().values().stream().filter(VirtualServer::seemsToLead).toList();
      if (!leaders.isEmpty()) {
        VirtualServer server = world.pick(leaders);
        stage.network().new Stream(host, server.host, () -> {})
            .send("a request", () -> server.reach(this::serve, () -> {}));
      }
      world.after(leaders.isEmpty() ? 250 : PATIENCE_MILLIS, this::send);
    }

    private void serve(ServerProcess server) {
      errand.run(
          server,
          check -> {
            world.note(server.host.name, "confirms %s", what);
            check.run();
            stage.network().new Stream(server.host, host, () -> {}).send("a reply", this::confirm);
            server.reach(Traps.Point.SENT_A_REPLY);
          });
    }

    private void confirm() {
      unconfirmed -= confirmed ? 0 : 1;
      confirmed = true;
    }
  }
}
