package dev.candor.bench.scale;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.bench.rig.Daemon;
import dev.candor.bench.rig.Rig;
import dev.candor.bench.scale.Meter.Price;
import dev.candor.client.CandorClient;
import dev.candor.client.ReportFilter;
import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.NodeState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The stages of the benchmark, in order. */
final class ScaleRun {
  private static final double MOST_GROWTH = 2;
  private static final double NEXT_TO_NO_CPU_PERCENT = 5;
  private static final double RESTART_SECONDS = 60;
  private static final double END_MILLIS = 20;

  /** Whoever waits longer than this for an answer counts as starved. */
  private static final double STARVED_MILLIS = 5_000;

  private record Costs(int waiting, Meter.Rest atRest, Price submit, Price end) {}

  private final Rig rig;
  private final Sizes sizes;
  private final Report report;
  private final Heap heap;
  private final Daemon server;
  private final Meter meter;
  private final CandorClient admin;
  private final Users users;
  private final long began = System.nanoTime();

  ScaleRun(Rig rig, Sizes sizes, Report report) throws IOException {
    this.rig = rig;
    this.sizes = sizes;
    this.report = report;
    heap = new Heap(rig.folder().resolve("gc.log"));
    server = startServer(0);
    meter = new Meter(server.cost(), Duration.ofSeconds(sizes.seconds));
    admin = rig.client();
    admin.applyConfig(
        (sizes.connections < sizes.nodes ? "node_timeout: 1d\n" : "") + Demand.config(sizes.nodes));
    users = new Users(rig.address(), rig.token(), sizes.users);
  }

  private Daemon startServer(int port) throws IOException {
    String options =
        "-Xmx%d %s %s"
            .formatted(
                sizes.heapBytes,
                heap.option(),
                System.getenv().getOrDefault("CANDOR_JAVA_OPTS", ""));
    return rig.startServer(Map.of("CANDOR_JAVA_OPTS", options), "--listen", "127.0.0.1:" + port);
  }

  void run() throws IOException, InterruptedException {
    progress("connecting the nodes");
    List<NodeSpec> nodes = Demand.nodes(sizes.nodes);
    int staying = Math.min(sizes.nodes, sizes.connections);
    for (int from = staying; from < sizes.nodes; from += staying) {
      try (Fleet passing =
          new Fleet(
              rig.address(),
              rig.token(),
              nodes.subList(from, Math.min(from + staying, sizes.nodes)))) {
        server.await("the nodes to join", passing::isWelcomed);
      }
    }
    try (Fleet fleet = new Fleet(rig.address(), rig.token(), nodes.subList(0, staying))) {
      server.await("the nodes to join", fleet::isWelcomed);

      cpu("CPU with no jobs", meter.atRest());

      Costs few = costsAt(sizes.jobs / 10, fleet);
      Costs many = costsAt(sizes.jobs, fleet);
      describe(many, fleet);
      cpu("CPU with all jobs blocked", many.atRest());
      String baseline = String.format(Locale.ROOT, "at %,d waiting", few.waiting());
      compare("One submit", many.submit(), baseline, few.submit());
      compare("One task's end", many.end(), baseline, few.end());
      report.add(
          Figure.of("One task's end, median by itself", many.end().millis().median(), "ms")
              .wanting(Target.atMost(END_MILLIS)));
      progress("asking why");
      nodes()
          .flatMap(node -> Stream.ofNullable(node.reserved()))
          .findFirst()
          .ifPresent(reserved -> why("a job with a reservation", reserved.forJob()));
      String last = users.submitOne().value().getFirst().id();
      why("the last job", last);
      progress("opening the pages");
      new Visitor(rig.address(), rig.token())
          .measure(last, nodes().findFirst().orElseThrow().name(), report);
      flood(fleet);
      progress("collecting the garbage");
      report.add(Figure.of("Longest pause of the collector", heap.longestPauseMillis(), "ms"));
      report.add(
          Figure.of("Live heap", heap.liveMib(server.cost().pid()), "MiB")
              .wanting(Target.atMost((double) (sizes.heapBytes >> 20))));
      report.add(Figure.of("Peak resident memory", server.cost().peakResidentMib(), "MiB"));
      restart(fleet);
    }
  }

  private Costs costsAt(int waiting, Fleet fleet) throws InterruptedException {
    progress("submitting until " + waiting + " jobs wait");
    users.fill(waiting);
    progress("letting preemption settle");
    fleet.changed();
    server.await(
        "preemption to settle", () -> fleet.isStillFor(Demand.PREEMPTION_AFTER.plusSeconds(1)));
    progress("measuring at rest");
    Meter.Rest atRest = meter.atRest();
    // So few that the backlog and the cluster stay much as they are.
    int submits = Math.max(10, sizes.jobs / 500);
    int ends = Math.max(10, sizes.nodes / 10);
    progress("measuring submits and ends");
    meter.price(users::submitOne, submits / 4);
    meter.price(fleet::endOneTask, ends / 4);
    return new Costs(
        users.waiting(),
        atRest,
        meter.price(users::submitOne, submits),
        meter.price(fleet::endOneTask, ends));
  }

  private void describe(Costs costs, Fleet fleet) {
    report.note(
        "cluster",
        String.format(
            Locale.ROOT,
            "%,d nodes have %,d tasks (%,d on connected ones), %,d are reserved, and %,d attempts were preempted",
            sizes.nodes,
            nodes().mapToInt(NodeView::running).sum(),
            fleet.running(),
            nodes().filter(node -> node.reserved() != null).count(),
            admin.preemptionTotals(ReportFilter.ALL).value().all().attempts()));
    report.note(
        "backlog",
        String.format(
            Locale.ROOT,
            "%,d waiting jobs of %,d users, who have submitted %,d shapes",
            costs.waiting(),
            sizes.users,
            users.shapes()));
  }

  private void compare(String request, Price price, String baseline, Price before) {
    Target target = Target.atMost(MOST_GROWTH);
    report.add(
        Figure.of(request + ", CPU of scheduling", price.cpuMillis(), "ms")
            .against(baseline, before.cpuMillis())
            .wanting(target));
    report.add(
        Figure.of(request + ", median", price.millis().median(), "ms")
            .against(baseline, before.millis().median())
            .wanting(target));
    report.add(
        Figure.of(request + ", 99th percentile", price.millis().quantile(0.99), "ms")
            .against(baseline, before.millis().quantile(0.99)));
  }

  private void why(String name, String job) {
    CompletableFuture<Price> why =
        CompletableFuture.supplyAsync(
            () -> meter.price(() -> admin.why(job), Integer.MAX_VALUE), Thread::startVirtualThread);
    Samples submits = meter.price(users::submitOne, Integer.MAX_VALUE).millis();
    report.add(Figure.of("Why " + name + " waits, median", why.join().millis().median(), "ms"));
    report.add(Figure.of("A submit meanwhile, 99th percentile", submits.quantile(0.99), "ms"));
  }

  private void flood(Fleet fleet) {
    progress("flooding");
    Instant before = Instant.now();
    fleet.takeSlowestAnswer();
    Flood flood = new Flood(rig.address(), users.floodersToken(), users.floodersJob());
    Samples others;
    try (flood) {
      Meter longer = new Meter(server.cost(), meter.window().multipliedBy(3));
      others = longer.price(users::submitOne, Integer.MAX_VALUE).millis();
    }
    String name = "Flood on " + Flood.CONNECTIONS + " connections: ";
    report.add(Figure.of(name + "accepted", flood.accepted(), "requests"));
    report.add(Figure.of(name + "429", flood.putOff(), "requests").wanting(Target.atLeast(1)));
    report.add(Figure.of(name + "failed", flood.otherwise(), "requests").wanting(Target.atMost(0)));
    report.add(Figure.of("Another user's submit, median", others.median(), "ms"));
    report.add(
        Figure.of("Another user's submit, longest", others.quantile(1), "ms")
            .wanting(Target.atMost(STARVED_MILLIS)));
    report.add(
        Figure.of("Answer to a heartbeat, longest", (double) fleet.takeSlowestAnswer(), "ms")
            .wanting(Target.atMost(STARVED_MILLIS)));
    report.add(lostSince(before, "Lost in the flood"));
  }

  private void restart(Fleet fleet) throws IOException {
    progress("killing the server");
    int port = rig.address().getPort();
    Instant before = Instant.now();
    server.kill();
    long killed = System.nanoTime();
    Daemon next = startServer(port);
    users.submitOne();
    report.add(
        Figure.of("From kill -9 to a served submit", Meter.secondsSince(killed), "s")
            .wanting(Target.atMost(RESTART_SECONDS)));
    next.await("the nodes to return", fleet::isWelcomed);
    report.add(Figure.of("From kill -9 until all nodes are back", Meter.secondsSince(killed), "s"));
    report.add(lostSince(before, "Lost in the restart"));
    progress("done");
    next.kill();
  }

  /** A node that was lost and came back has been up only since then. */
  private Figure lostSince(Instant moment, String name) {
    long kept =
        nodes()
            .filter(node -> node.state() == NodeState.UP && node.since().isBefore(moment))
            .count();
    return Figure.of(name, (double) (sizes.nodes - kept), "nodes").wanting(Target.atMost(0));
  }

  private Stream<NodeView> nodes() {
    return admin.nodes().all().value().items().stream();
  }

  private void cpu(String name, Meter.Rest rest) {
    Target target = Target.atMost(NEXT_TO_NO_CPU_PERCENT);
    report.add(Figure.of(name, 100 * rest.all(), "% of a core").wanting(target));
    report.add(
        Figure.of(name + ", of scheduling", 100 * rest.deciding(), "% of a core").wanting(target));
  }

  private void progress(String stage) {
    Report.progress(String.format(Locale.ROOT, "%4.0f s  %s", Meter.secondsSince(began), stage));
  }
}
