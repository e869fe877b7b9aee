package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Page;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Usage;
import dev.candor.model.config.Config;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.explain.NodeFacts;
import dev.candor.server.advice.Advisers;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.AccessCommands;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.output.OutputCopier;
import dev.candor.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Nodes, queues and the configuration. */
final class ClusterRoutes {
  private static final int USUAL_LIMIT = 1_000;

  /** Less than a router waits. */
  private static final Duration COPY_PATIENCE = Duration.ofSeconds(15);

  private final DecisionLoop loop;
  private final Advisers advisers;
  private final OutputCopier copier;
  private final Services services;

  ClusterRoutes(Services services) {
    this.loop = services.loop();
    this.advisers = services.advisers();
    this.copier = services.copier();
    this.services = services;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/v1/nodes", READERS, this::nodes, "limit", "cursor").costing(Cost.LIST),
        Route.get("/v1/nodes/{name}", READERS, this::get),
        Route.get("/v1/nodes/{name}/jobs", READERS, this::jobs, "limit", "cursor")
            .costing(Cost.LIST),
        Route.post("/v1/nodes/{name}/drain", ADMINS, this::drain, "deadline", "reason", "dry_run"),
        Route.get("/v1/nodes/{name}/history", READERS, this::history, "limit").costing(Cost.LIST),
        Route.post("/v1/nodes/{name}/resume", ADMINS, this::resume),
        Route.delete("/v1/nodes/{name}", ADMINS, this::remove),
        Route.get("/v1/queues", READERS, this::queues, "limit", "cursor").costing(Cost.LIST),
        Route.get("/v1/standings", READERS, this::standings, "queue", "limit", "cursor")
            .costing(Cost.LIST),
        Route.get("/v1/config", READERS, call -> call.reply(loop.ask(Commands.config()))),
        Route.put("/v1/config", ADMINS, this::configure, "dry_run"));
  }

  private void nodes(Call call) {
    Page<NodeFacts> page =
        Pages.named(
            loop.ask(Commands.read(Inspector::nodes)), NodeFacts::name, call.query(), USUAL_LIMIT);
    call.reply(new Page<>(page.items().stream().map(NodeFacts::view).toList(), page.next()));
  }

  private void get(Call call) {
    call.reply(
        loop.ask(Commands.read(inspector -> inspector.nodeView(node(call))))
            .orElseThrow(() -> unknown(call)));
  }

  private static ApiFailure unknown(Call call) {
    return new ApiFailure(404, "there is no node " + Words.quote(node(call)));
  }

  private void jobs(Call call) {
    List<WhyView.Holder> jobs =
        loop.ask(Commands.read(inspector -> inspector.jobsOn(node(call))))
            .orElseThrow(() -> unknown(call));
    call.reply(Pages.named(jobs, WhyView.Holder::job, call.query(), USUAL_LIMIT));
  }

  /**
   * It knows no owner, so it gives what everyone may see. A node that was removed still has one.
   */
  private void history(Call call) {
    String node = node(call);
    int limit = call.query().limit(20);
    Store store = services.store();
    List<NodeHistory.NodeEvent> changes =
        node.equals(Words.printable(node)) ? store.changesOfNode(node, limit) : List.of();
    if (changes.isEmpty()) {
      throw unknown(call);
    }
    Function<Boolean, List<AttemptView>> attempts =
        failed ->
            store.attemptsOnNode(node, failed, limit).stream()
                .map(row -> Views.attempt(row, Usage.UNMEASURED, false, call.caller().naming()))
                .toList();
    call.reply(new NodeHistory(changes, attempts.apply(false), attempts.apply(true)));
  }

  private void drain(Call call) {
    Duration within = call.query().get("deadline", Durations::parse).orElse(null);
    String reason =
        call.query().get("reason", Names::title).filter(text -> !text.isBlank()).orElse(null);
    if (call.query().isDryRun()) {
      call.reply(
          advisers.dryRun(
              call.caller().naming(),
              call::isAbandoned,
              adviser -> adviser.drain(node(call), within)));
    } else {
      change(call, Commands.drain(node(call), within, reason, call.caller().user()));
    }
  }

  private void resume(Call call) {
    change(call, Commands.resume(node(call), call.caller().user()));
  }

  private void change(Call call, Command<Optional<NodeView>> command) {
    call.reply(
        loop.ask(command)
            .orElseThrow(
                () -> new ApiFailure(404, "node " + node(call) + " has just been removed")));
  }

  private void remove(Call call) {
    String node = node(call);
    while (!loop.ask(
        Commands.removeNode(node, call.caller().user(), () -> copier.isBusyWith(node)))) {
      if (!copier.awaitDoneWith(node, COPY_PATIENCE)) {
        throw new ApiFailure(
            409,
            "the output of node %s is still being copied to the store; try again, or stop its agent"
                .formatted(node));
      }
    }
    call.context().status(204);
  }

  private static String node(Call call) {
    return call.path("name");
  }

  private void queues(Call call) {
    List<QueueView> queues = loop.ask(Commands.read(Inspector::queues));
    call.reply(Pages.named(queues, QueueView::name, call.query(), USUAL_LIMIT));
  }

  private void standings(Call call) {
    String queue = call.query().name("queue");
    List<StandingView> users = loop.ask(Commands.read(inspector -> inspector.standings(queue)));
    call.reply(
        Pages.named(users, user -> user.queue() + ":" + user.user(), call.query(), USUAL_LIMIT));
  }

  private void configure(Call call) {
    String text = call.body();
    Config config = Config.parse(text);
    List<String> warnings =
        loop.ask(
                Commands.read(
                    inspector ->
                        AccessCommands.knownNames(inspector, config, services.tokens().all())))
            .warnings(config.names().toList());
    call.reply(
        call.query().isDryRun()
            ? advisers
                .dryRun(
                    call.caller().naming(), call::isAbandoned, adviser -> adviser.configure(config))
                .noting(warnings)
            : loop.ask(Commands.configure(text, config, call.caller().user()))
                .withWarnings(warnings));
  }
}
