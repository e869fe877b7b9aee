package dev.candor.client;

import dev.candor.model.access.CallerView;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ConfigView;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.LoginView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.history.History;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.job.Inheritance;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.task.WaitingTasks;
import dev.candor.model.text.Json;
import dev.candor.model.waste.WasteView;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A cluster's HTTP API. It is safe to share among threads, and needs no closing.
 *
 * {@snippet :
 * CandorClient candor = new CandorClient(URI.create("http://127.0.0.1:7420"), token);
 * String id = candor.submit("command: [make, test]", null).value().getFirst().id();
 * JobView job = candor.awaitJob(id, Duration.ofSeconds(60)).value();
 * }
 *
 * <p>It obeys a 429 and its {@code Retry-After} for up to two minutes. A request that fails throws
 * a {@link ClientException}. An id or name that could not be one throws {@link
 * IllegalArgumentException}.
 */
public final class CandorClient {

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  private final Transport transport;

  /** For https, it trusts the authorities that Java does. */
  public CandorClient(URI server, String token) {
    this(List.of(server), token, null, _ -> {});
  }

  /** For https, it trusts what the context does; see {@link Tls}. */
  public CandorClient(URI server, String token, SSLContext tls) {
    this(List.of(server), token, tls, _ -> {});
  }

  /**
   * For the servers of one cluster. It moves on from one that is dead, frozen or cannot serve, and
   * waits out a change of leader.
   *
   * @param tls null to trust the authorities that Java does
   * @param remarks is given a sentence when a request has been put off for some seconds
   */
  public CandorClient(
      List<URI> servers, String token, @Nullable SSLContext tls, Consumer<String> remarks) {
    this(servers, Access.fixed(token), tls, remarks);
  }

  /** The same with a token that changes, such as that of a {@link MachineToken}. */
  public CandorClient(
      List<URI> servers,
      Supplier<String> token,
      @Nullable SSLContext tls,
      Consumer<String> remarks) {
    this(
        new Transport(
            new Servers(
                servers.stream().map(server -> new Endpoint(server, token, tls)).toList(), remarks),
            null));
  }

  private CandorClient(Transport transport) {
    this.transport = transport;
  }

  /**
   * For a federation's router: a client whose submits, lists, nodes and configuration are those of
   * one cluster.
   */
  public CandorClient inCluster(String name) {
    return new CandorClient(transport.inCluster(name));
  }

  /** For a federation's router: its members and policies. */
  public Federation federation() {
    return new Federation(transport);
  }

  /**
   * Submits a job file, in YAML or JSON, and gives its jobs in the file's order. After a temporary
   * failure it tries again for a few seconds, which never makes a second copy.
   *
   * @param folder where tasks with no {@code workdir} run; null for scratch folders
   */
  public Reply<List<JobView>> submit(String jobFile, @Nullable Path folder) {
    return submit(jobFile, folder, UUID.randomUUID().toString());
  }

  /** The same, under a key of the caller's: a later call with it gives the first call's jobs. */
  public Reply<List<JobView>> submit(String jobFile, @Nullable Path folder, String idempotencyKey) {
    return submit(jobFile, folder, null, idempotencyKey);
  }

  /** The same, with the variables, umask and soft limits that the tasks are to start with. */
  public Reply<List<JobView>> submit(
      String jobFile,
      @Nullable Path folder,
      @Nullable Inheritance inheritance,
      String idempotencyKey) {
    Route route =
        new Route("/v1/jobs")
            .with("folder", folder == null ? null : folder.toAbsolutePath())
            .with("inherit", inheritance == null ? null : true);
    String body = inheritance == null ? jobFile : inheritance.line() + jobFile;
    Map<String, String> headers = new TreeMap<>(Transport.YAML);
    headers.put(Transport.KEY, idempotencyKey);
    return transport.reply(transport.json("POST", route, body, headers), CandorClient::jobsOf);
  }

  /** Where and when the file's jobs would start, and whom they would stop. Nothing is submitted. */
  public Reply<DryRunView> dryRunSubmit(String jobFile) {
    return transport.sendFile("POST", dryRun(new Route("/v1/jobs")), jobFile, DryRunView.class);
  }

  private static Route dryRun(Route route) {
    return route.with("dry_run", true);
  }

  private static List<JobView> jobsOf(String json) {
    JsonNode answer = Json.MAPPER.readTree(json);
    return (answer.has("items") ? answer.path("items").valueStream() : Stream.of(answer))
        .map(job -> Json.MAPPER.treeToValue(job, JobView.class))
        .toList();
  }

  /** Newest first. */
  public Listing<JobView> jobs(JobFilter filter) {
    return new Listing<>(transport, filter.route, JobView.class);
  }

  public Reply<JobView> job(String id) {
    return transport.send("GET", Route.of("/v1/jobs/{}", id), null, JobView.class);
  }

  /** The job as soon as it has ended, or as it stands after this time or 60 seconds at most. */
  public Reply<JobView> awaitJob(String id, Duration atMost) {
    long millis = Math.clamp(atMost.toMillis(), 0, LONGEST_WAIT.toMillis());
    return transport.send(
        "GET", Route.of("/v1/jobs/{}", id).with("wait", millis + "ms"), null, JobView.class);
  }

  public Reply<WhyView> why(String job) {
    return transport.send("GET", Route.of("/v1/jobs/{}/why", job), null, WhyView.class);
  }

  /**
   * A job's attempts in order of start, running ones included.
   *
   * @param task null for those of every task
   * @param after an attempt's id, for only those that started later; or null
   */
  public Listing<AttemptView> attempts(String job, @Nullable Integer task, @Nullable String after) {
    Route route = Route.of("/v1/jobs/{}/attempts", job).with("task", task).with("after", after);
    return new Listing<>(transport, route, AttemptView.class);
  }

  /**
   * The attempts of up to 500 jobs of one cluster, as everyone may see them: all, or those that
   * run.
   */
  public Listing<AttemptView> attemptsOf(List<String> jobs, boolean running) {
    Route route =
        new Route("/v1/attempts")
            .with("jobs", String.join(",", jobs))
            .with("running", running ? true : null);
    return new Listing<>(transport, route, AttemptView.class);
  }

  public Reply<WaitingTasks> waitingTasks(String job) {
    return transport.send("GET", Route.of("/v1/jobs/{}/waiting", job), null, WaitingTasks.class);
  }

  public Reply<CallerView> whoami() {
    return transport.send("GET", new Route("/v1/whoami"), null, CallerView.class);
  }

  /**
   * A task's output from the offset to its present end, or of one stream to the next gap. The
   * caller closes the stream.
   *
   * @param attempt from 1, or null for the latest
   * @param stream null for stdout and then stderr
   */
  public LogStream logs(
      String job,
      int task,
      @Nullable Integer attempt,
      @Nullable OutputStreamName stream,
      long offset) {
    return transport.logs(
        Route.of("/v1/jobs/{}/logs", job)
            .with("task", task)
            .with("attempt", attempt)
            .with("stream", stream)
            .with("offset", offset == 0 ? null : offset));
  }

  /** Harmless for a job that has ended. Running tasks may still be stopping when it returns. */
  public Reply<JobView> cancel(String job) {
    return transport.send("POST", Route.of("/v1/jobs/{}/cancel", job), "", JobView.class);
  }

  /** Cancels those of the job's tasks, and lets the rest go on. */
  public Reply<JobView> cancel(String job, TaskList tasks) {
    return transport.send(
        "POST", Route.of("/v1/jobs/{}/cancel", job).with("task", tasks), "", JobView.class);
  }

  /**
   * Stops the running tasks, or with a list those of them, and lines them up again with no retry
   * spent.
   */
  public Reply<JobView> requeue(String job, @Nullable TaskList tasks) {
    return transport.send(
        "POST", Route.of("/v1/jobs/{}/requeue", job).with("task", tasks), "", JobView.class);
  }

  /** Returns once the nodes have the signal: those of all running tasks, or of the listed ones. */
  public Reply<JobView> signal(String job, TaskSignal signal, @Nullable TaskList tasks) {
    return transport.send(
        "POST",
        Route.of("/v1/jobs/{}/signal", job).with("signal", signal).with("task", tasks),
        "",
        JobView.class);
  }

  /**
   * Submits tasks of a job again, and gives the new job.
   *
   * @param tasks null for those that did not succeed
   * @param inheritance needed if the job had one, since that is not kept
   * @param force whether to go without its stdin, and without dependencies that can no longer be
   *     met
   */
  public Reply<JobView> retry(
      String job, @Nullable TaskList tasks, @Nullable Inheritance inheritance, boolean force) {
    Route route =
        Route.of("/v1/jobs/{}/retry", job)
            .with("task", tasks)
            .with("force", force ? true : null)
            .with("inherit", inheritance == null ? null : true);
    return transport.reply(
        transport.json(
            "POST",
            route,
            inheritance == null ? "" : inheritance.line(),
            Map.of(Transport.KEY, UUID.randomUUID().toString())),
        json -> Json.MAPPER.readValue(json, JobView.class));
  }

  /**
   * Connects for a step, which begins once it is sent its {@code Open}. The caller closes it.
   *
   * @param task null for the first that runs
   */
  public Step step(String job, @Nullable Integer task) {
    return transport.step(Route.of("/v1/jobs/{}/steps", job).with("task", task));
  }

  /** In order of start, running ones included. */
  public Listing<StepView> steps(String job) {
    return new Listing<>(transport, Route.of("/v1/jobs/{}/steps", job), StepView.class);
  }

  public Reply<JobView> hold(String job) {
    return transport.send("POST", Route.of("/v1/jobs/{}/hold", job), "", JobView.class);
  }

  public Reply<JobView> release(String job) {
    return transport.send("POST", Route.of("/v1/jobs/{}/release", job), "", JobView.class);
  }

  /**
   * Changes a job, which keeps its age: while it runs, only its time limit, priority and {@code
   * max_parallel}.
   *
   * @param change YAML or JSON with the fields to change, such as a remedy's {@code change}
   */
  public Reply<JobView> update(String job, String change) {
    return transport.sendFile("PATCH", Route.of("/v1/jobs/{}", job), change, JobView.class);
  }

  /** What {@link #update} would do, and whom it would delay. */
  public Reply<DryRunView> dryRunUpdate(String job, String change) {
    return transport.sendFile(
        "PATCH", dryRun(Route.of("/v1/jobs/{}", job)), change, DryRunView.class);
  }

  public Listing<NodeView> nodes() {
    return new Listing<>(transport, new Route("/v1/nodes"), NodeView.class);
  }

  /**
   * Starts no more tasks on the node.
   *
   * @param deadline how long its tasks may still run; null lets them finish
   */
  public Reply<NodeView> drain(String node, @Nullable Duration deadline) {
    return drain(node, deadline, null);
  }

  /** The same, with a reason that everyone can read. */
  public Reply<NodeView> drain(String node, @Nullable Duration deadline, @Nullable String reason) {
    return transport.send(
        "POST", drainRoute(node, deadline).with("reason", reason), "", NodeView.class);
  }

  /** At most so many of each kind. */
  public Reply<NodeHistory> nodeHistory(String node, int limit) {
    return transport.send(
        "GET",
        Route.of("/v1/nodes/{}/history", node).with("limit", limit),
        null,
        NodeHistory.class);
  }

  /** What {@link #drain} would do. */
  public Reply<DryRunView> dryRunDrain(String node, @Nullable Duration deadline) {
    return transport.send("POST", dryRun(drainRoute(node, deadline)), "", DryRunView.class);
  }

  private static Route drainRoute(String node, @Nullable Duration deadline) {
    return Route.of("/v1/nodes/{}/drain", node)
        .with("deadline", deadline == null ? null : deadline.toMillis() + "ms");
  }

  /** Forgets the node, which frees its name. */
  public void removeNode(String node) {
    transport.json("DELETE", Route.of("/v1/nodes/{}", node), null, Map.of());
  }

  public Reply<NodeView> resume(String node) {
    return transport.send("POST", Route.of("/v1/nodes/{}/resume", node), "", NodeView.class);
  }

  public Windows windows() {
    return new Windows(transport);
  }

  /** Parents before their children. */
  public Listing<QueueView> queues() {
    return new Listing<>(transport, new Route("/v1/queues"), QueueView.class);
  }

  /** Newest first. */
  public Listing<ReceiptView> preemptions(ReportFilter filter) {
    return new Listing<>(transport, filter.at("/v1/preemptions"), ReceiptView.class);
  }

  public Reply<PreemptionTotals> preemptionTotals(ReportFilter filter) {
    return transport.send("GET", filter.at("/v1/preemptions/totals"), null, PreemptionTotals.class);
  }

  /** By queue and user: what was asked, used and lost, and what jobs waited for. */
  public Reply<UsageView> usage(ReportFilter filter) {
    return transport.send("GET", filter.at("/v1/usage"), null, UsageView.class);
  }

  /** Who holds what and does not use it: in the filter's period, or with none, now. */
  public Reply<WasteView> waste(ReportFilter filter, int mostJobs) {
    return transport.send(
        "GET", filter.at("/v1/waste").with("limit", mostJobs), null, WasteView.class);
  }

  /**
   * What the simulator needs to play a period again.
   *
   * @param until null for now
   */
  public Reply<History> history(Instant since, @Nullable Instant until) {
    Route route = new Route("/v1/history").with("since", since).with("until", until);
    return transport.send("GET", route, null, History.class);
  }

  public Reply<ConfigView> config() {
    return transport.send("GET", new Route("/v1/config"), null, ConfigView.class);
  }

  /** Replaces the configuration with this file's text. A refusal changes nothing. */
  public Reply<ConfigView> applyConfig(String text) {
    return transport.sendFile("PUT", new Route("/v1/config"), text, ConfigView.class);
  }

  /** What {@link #applyConfig} would do. */
  public Reply<DryRunView> dryRunConfig(String text) {
    return transport.sendFile("PUT", dryRun(new Route("/v1/config")), text, DryRunView.class);
  }

  /** The answer holds the secret, which is never shown again. */
  public Reply<TokenView> createToken(String user, Role role) {
    return access().createToken(user, role, null);
  }

  /** Tokens that expire, tickets, signing in, and who changed what. */
  public Access access() {
    return new Access(transport);
  }

  /** A link that logs a browser in, once, with this client's rights. */
  public Reply<LoginView> login() {
    return transport.send("POST", new Route("/v1/logins"), "", LoginView.class);
  }

  public Listing<TokenView> tokens() {
    return new Listing<>(transport, Transport.TOKENS, TokenView.class);
  }

  public void revokeToken(String id) {
    transport.json("DELETE", Route.of("/v1/tokens/{}", id), null, Map.of());
  }
}
