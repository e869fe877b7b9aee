package dev.candor.web;

import static dev.candor.web.Cluster.await;

import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeState;
import dev.candor.model.text.Json;
import dev.candor.server.Server;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real server of one test's own, with as many {@link FakeNode}s as that needs. */
final class Scene implements AutoCloseable {
  final Server server;
  final CandorClient admin;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, FakeNode> nodes = new HashMap<>();
  private final Map<String, CandorClient> users = new HashMap<>();

  Scene(Path folder) {
    server = Server.start(Cluster.options(folder, null, null));
    admin = new CandorClient(server.address(), server.adminToken());
    configure("");
  }

  /** The fake nodes send no heartbeats. */
  void configure(String keys) {
    admin.applyConfig("{node_timeout: 1h, " + keys + "}");
  }

  FakeNode join(String name, String resources) {
    join(List.of(name), resources);
    return nodes.get(name);
  }

  List<FakeNode> join(List<String> names, String resources) {
    names.forEach(name -> nodes.put(name, new FakeNode(http, server, name, resources)));
    await("the nodes to join", () -> nodeViews().size() == nodes.size());
    return names.stream().map(nodes::get).toList();
  }

  List<NodeView> nodeViews() {
    return admin.nodes().all().value().items();
  }

  void awaitNodes(NodeState state, int count) {
    await(
        count + " nodes " + state,
        () -> nodeViews().stream().filter(node -> node.state() == state).count() == count);
  }

  CandorClient as(String user) {
    return users.computeIfAbsent(
        user,
        _ ->
            new CandorClient(server.address(), admin.createToken(user, Role.USER).value().token()));
  }

  String submit(String user, String fields) {
    return as(user).submit("{command: work, " + fields + "}", null).value().getFirst().id();
  }

  JobView job(String id) {
    return admin.job(id).value();
  }

  List<AttemptView> attempts(String job) {
    return admin.attempts(job, null, null).all().value().items();
  }

  /** Waits until the task's node has it. */
  AttemptView running(String job, int task) {
    List<AttemptView> found = new ArrayList<>();
    await(
        "task " + task + " of job " + job,
        () ->
            found.addAll(
                admin.attempts(job, task, null).all().value().items().stream()
                    .filter(
                        attempt -> nodes.get(attempt.node()).runs(AttemptId.parse(attempt.id())))
                    .toList()));
    return found.getFirst();
  }

  void use(String job, int task, Usage usage) {
    AttemptView attempt = running(job, task);
    nodes.get(attempt.node()).use(AttemptId.parse(attempt.id()), usage);
  }

  /** Waits until the server knows. */
  void end(String job, int task, Outcome outcome) {
    AttemptView attempt = running(job, task);
    nodes.get(attempt.node()).end(AttemptId.parse(attempt.id()), outcome);
    await(
        "the end of " + attempt.id(),
        () ->
            admin
                    .attempts(job, task, null)
                    .all()
                    .value()
                    .items()
                    .get(attempt.attempt() - 1)
                    .endedAt()
                != null);
  }

  static Outcome exit(int code) {
    return new Outcome(
        code == 0 ? Termination.SUCCEEDED : Termination.FAILED,
        code,
        null,
        "exited with code " + code,
        Usage.UNMEASURED,
        code == 0 ? null : "no such shard\n");
  }

  /** The API's JSON, for a route that the client lacks. */
  <T> T get(String path, Class<T> type) {
    return Json.MAPPER.readValue(
        new Guest(server.address(), null)
            .get(path, "Authorization", "Bearer " + server.adminToken())
            .body(),
        type);
  }

  @Override
  public void close() {
    server.close();
    http.shutdownNow();
  }
}
