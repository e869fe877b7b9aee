package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.api.NodeView;
import dev.candor.model.api.QueueView;
import dev.candor.model.config.Config;
import dev.candor.scheduler.Inspector;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import java.util.List;
import java.util.function.BiFunction;

/** Nodes, queues and the configuration. */
final class ClusterRoutes {
  private static final int USUAL_LIMIT = 1_000;

  private final DecisionLoop loop;

  ClusterRoutes(Services services) {
    this.loop = services.loop();
  }

  List<Route> routes() {
    return List.of(
        Route.get("/v1/nodes", READERS, this::nodes, "limit", "cursor"),
        Route.post("/v1/nodes/{name}/drain", ADMINS, call -> change(call, Commands::drain)),
        Route.post("/v1/nodes/{name}/resume", ADMINS, call -> change(call, Commands::resume)),
        Route.get("/v1/queues", READERS, this::queues, "limit", "cursor"),
        Route.get("/v1/config", READERS, call -> call.reply(loop.ask(Commands.config()))),
        Route.put("/v1/config", ADMINS, this::configure));
  }

  private void nodes(Call call) {
    List<NodeView> nodes = loop.ask(Commands.read(Inspector::nodes));
    call.reply(Pages.named(nodes, NodeView::name, call.query(), USUAL_LIMIT));
  }

  private void change(Call call, BiFunction<String, String, Command<NodeView>> command) {
    call.reply(loop.ask(command.apply(call.context().pathParam("name"), call.caller().user())));
  }

  private void queues(Call call) {
    List<QueueView> queues = loop.ask(Commands.read(Inspector::queues));
    call.reply(Pages.named(queues, QueueView::name, call.query(), USUAL_LIMIT));
  }

  private void configure(Call call) {
    String text = call.body();
    call.reply(loop.ask(Commands.configure(text, Config.parse(text), call.caller().user())));
  }
}
