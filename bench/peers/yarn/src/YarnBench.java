import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.ahs.RMApplicationHistoryWriter;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.NoOpSystemMetricPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeStartedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ContainerUpdates;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.constraint.AllocationTagsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.constraint.MemoryPlacementConstraintManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.AppAttemptAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.MultiNodeSortingManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.security.RMContainerTokenSecretManager;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;

/**
 * Times the real CapacityScheduler filling an empty cluster, with nothing else of the
 * ResourceManager around it: no RPC, state store, container tokens or application masters, and its
 * outgoing events are dropped.
 *
 * <p>Nodes have 32 cpu and 128 GiB. Application i goes to leaf queue i % (parents * leaves),
 * belongs to user i % users, and asks for containers of 1 + i % 2 cpu and (2, 4, 8)[i % 3] GiB
 * anywhere.
 */
public final class YarnBench {
  private static final String PREFIX = "yarn.scheduler.capacity.";
  private static final String USAGE =
      """
      run [--NAME VALUE]... [yarn.PROPERTY=VALUE]...
        --nodes 5000 --parents 10 --leaves 10 --apps 1000 --users 50 --containers 100
        --mode async       heartbeat: nodes report back to back; async: the scheduler's own threads;
                           global: async with multi-node placement
        --per-heartbeat 100  most containers placed in one heartbeat
        --threads 1        scheduling threads, for async and global
        --warmups 2 --runs 3 --limit 120   warm-ups are a fifth of the size; limit is in seconds per round
      """;
  private static final Map<String, String> OPTIONS = new LinkedHashMap<>();
  private static final Map<String, String> OVERRIDES = new LinkedHashMap<>();

  private record Round(int placed, double seconds, double cpuSeconds, int vcores, long heapMib) {
    long rate() {
      return Math.round(placed / seconds);
    }
  }

  public static void main(String[] args) throws Exception {
    parse(args);
    Logger.getRootLogger().removeAllAppenders();
    Logger.getRootLogger()
        .addAppender(new ConsoleAppender(new SimpleLayout(), ConsoleAppender.SYSTEM_ERR));
    Logger.getRootLogger().setLevel(Level.WARN);
    DefaultMetricsSystem.setMiniClusterMode(true);

    List<Round> all = new ArrayList<>();
    for (int i = 0; i < number("warmups") + number("runs"); i++) {
      int shrink =
          i < number("warmups") ? 5 : 1; // Registering nodes is slow, so warm-ups are smaller.
      all.add(
          round(Math.max(1, number("nodes") / shrink), Math.max(1, number("containers") / shrink)));
    }
    List<Round> timed = all.subList(number("warmups"), all.size());
    Round median =
        timed.stream().sorted(Comparator.comparing(Round::rate)).toList().get(timed.size() / 2);
    System.out.printf(
        Locale.ROOT,
        "{\"scheduler\":\"CapacityScheduler %s\",\"java\":\"%s\",\"containers_per_second\":%d,\"runs\":%s,"
            + "\"warmups\":%s,\"placed\":%d,\"vcores\":%d,\"seconds\":%.2f,\"cpu_seconds\":%.2f,"
            + "\"live_heap_mib\":%d,\"load\":%.2f,\"options\":%s,\"overrides\":%s}%n",
        VersionInfo.getVersion(),
        System.getProperty("java.version"),
        median.rate(),
        rates(timed),
        rates(all.subList(0, number("warmups"))),
        median.placed,
        median.vcores,
        median.seconds,
        median.cpuSeconds,
        timed.get(0).heapMib,
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
        json(OPTIONS),
        json(OVERRIDES));
    System.exit(0);
  }

  private static Round round(int nodes, int containers) throws Exception {
    QueueMetrics.clearQueueMetrics();
    YarnConfiguration conf = configuration();
    CapacityScheduler scheduler = new CapacityScheduler();
    RMContextImpl context = context(conf, scheduler);
    scheduler.setConf(conf);
    scheduler.setRMContext(context);
    scheduler.init(conf);
    List<NodeUpdateSchedulerEvent> heartbeats = new ArrayList<>();
    for (int i = 0; i < nodes; i++) {
      heartbeats.add(new NodeUpdateSchedulerEvent(addNode(scheduler, context, i)));
    }
    for (int i = 0; i < number("apps"); i++) {
      addApplication(scheduler, context, conf, i, containers);
    }
    System.gc();

    boolean byHeartbeat = OPTIONS.get("mode").equals("heartbeat");
    int wanted = number("apps") * containers;
    int placed = 0;
    long cpuBefore = cpuNanos();
    long start = System.nanoTime();
    long deadline = start + number("limit") * 1_000_000_000L;
    long progress = start;
    context.getMultiNodeSortingManager().start();
    scheduler.start();
    // Ends when all is placed, at the time limit, or after 3 s without progress (which are not
    // counted).
    for (long now = start, beat = 0;
        placed < wanted && now < deadline && now - progress < 3_000_000_000L;
        beat++) {
      if (byHeartbeat) {
        scheduler.handle(heartbeats.get((int) (beat % heartbeats.size())));
      } else {
        Thread.sleep(5);
      }
      int count = scheduler.getRootQueueMetrics().getAllocatedContainers();
      now = System.nanoTime();
      if (count > placed) {
        placed = count;
        progress = now;
      }
    }
    double cpuSeconds = (cpuNanos() - cpuBefore) / 1e9;
    scheduler.stop();
    context.getMultiNodeSortingManager().stop();
    System.gc();
    long heapMib = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;

    int held = scheduler.getAllNodes().stream().mapToInt(SchedulerNode::getNumContainers).sum();
    int vcores =
        scheduler.getAllNodes().stream()
            .mapToInt(n -> n.getAllocatedResource().getVirtualCores())
            .sum();
    if (held < placed) {
      throw new IllegalStateException(
          "the queues count " + placed + " containers but the nodes hold " + held);
    }
    return new Round(placed, (progress - start) / 1e9, cpuSeconds, vcores, heapMib);
  }

  private static YarnConfiguration configuration() {
    YarnConfiguration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.RM_SCHEDULER, CapacityScheduler.class.getName());
    conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_VCORES, 32);
    conf.setInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, 128 << 10);
    // Async scheduling skips nodes that have missed heartbeats; this spares it from handling any.
    conf.setLong(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 3_600_000);
    conf.set(PREFIX + "resource-calculator", DominantResourceCalculator.class.getName());
    conf.setInt(PREFIX + "maximum-applications", 10_000_000);
    conf.setFloat(PREFIX + "maximum-am-resource-percent", 1);
    conf.setInt(
        PREFIX + "user-limit-factor", -1); // Otherwise one user cannot exceed a queue's guarantee.
    conf.setInt(
        PREFIX + "per-node-heartbeat.maximum-offswitch-assignments", number("per-heartbeat"));
    conf.setInt(
        PREFIX + "per-node-heartbeat.maximum-container-assignments", number("per-heartbeat"));
    conf.setBoolean(
        PREFIX + "schedule-asynchronously.enable", !OPTIONS.get("mode").equals("heartbeat"));
    conf.setInt(PREFIX + "schedule-asynchronously.maximum-threads", number("threads"));
    conf.setInt(PREFIX + "schedule-asynchronously.scheduling-interval-ms", 0);
    if (OPTIONS.get("mode").equals("global")) {
      conf.setBoolean(PREFIX + "multi-node-placement-enabled", true);
      conf.set(PREFIX + "multi-node-sorting.policy.names", "usage");
      conf.set(PREFIX + "multi-node-sorting.policy", "usage");
      conf.set(
          PREFIX + "multi-node-sorting.policy.usage.class",
          ResourceUsageMultiNodeLookupPolicy.class.getName());
    }
    addQueues(conf, "root", "p", number("parents"));
    for (int parent = 0; parent < number("parents"); parent++) {
      addQueues(conf, "root.p" + parent, "q", number("leaves"));
    }
    OVERRIDES.forEach(conf::set);
    return conf;
  }

  private static void addQueues(YarnConfiguration conf, String parent, String stem, int count) {
    List<String> names = IntStream.range(0, count).mapToObj(i -> stem + i).toList();
    conf.set(PREFIX + parent + ".queues", String.join(",", names));
    for (String name : names) {
      conf.setFloat(PREFIX + parent + "." + name + ".capacity", 100f / count);
      conf.setInt(PREFIX + parent + "." + name + ".maximum-capacity", 100);
    }
  }

  private static RMContextImpl context(YarnConfiguration conf, CapacityScheduler scheduler) {
    Dispatcher discard =
        new Dispatcher() {
          @Override
          public EventHandler<Event> getEventHandler() {
            return event -> {};
          }

          @Override
          public void register(Class<? extends Enum> type, EventHandler handler) {}
        };
    RMContextImpl context =
        new RMContextImpl(
            discard,
            null,
            null,
            null,
            null,
            null,
            new RMContainerTokenSecretManager(conf),
            null,
            null,
            scheduler);
    context.setYarnConfiguration(conf);
    context.setRMApplicationHistoryWriter(new RMApplicationHistoryWriter());
    context.setSystemMetricsPublisher(new NoOpSystemMetricPublisher());
    context.setQueuePlacementManager(new PlacementManager());
    context.setAllocationTagsManager(new AllocationTagsManager(context));
    context.setPlacementConstraintManager(new MemoryPlacementConstraintManager());
    RMNodeLabelsManager labels = new RMNodeLabelsManager();
    labels.init(conf);
    context.setNodeLabelManager(labels);
    MultiNodeSortingManager<SchedulerNode> sorter = new MultiNodeSortingManager<>();
    sorter.setRMContext(context);
    sorter.init(conf);
    context.setMultiNodeSortingManager(sorter);
    return context;
  }

  private static RMNode addNode(CapacityScheduler scheduler, RMContextImpl context, int i) {
    String host = "node-" + i + ".invalid";
    NodeId id = NodeId.newInstance(host, 1);
    RMNodeImpl node =
        new RMNodeImpl(
            id,
            context,
            host,
            1,
            1,
            new NodeBase(host, "/rack-" + i / 40),
            Resource.newInstance(128 << 10, 32),
            "");
    context.getRMNodes().put(id, node);
    node.handle(new RMNodeStartedEvent(id, null, null, null));
    scheduler.handle(new NodeAddedSchedulerEvent(node));
    return node;
  }

  private static void addApplication(
      CapacityScheduler scheduler,
      RMContextImpl context,
      YarnConfiguration conf,
      int i,
      int containers) {
    int leaf = i % (number("parents") * number("leaves"));
    String queue = "root.p" + leaf / number("leaves") + ".q" + leaf % number("leaves");
    String user = "user" + i % number("users");
    ApplicationId id = ApplicationId.newInstance(1, i + 1);
    ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(id, 1);
    ApplicationSubmissionContext submission =
        ApplicationSubmissionContext.newInstance(
            id, "app", queue, Priority.newInstance(0), null, /* unmanaged */ true, false, 1, null);
    context
        .getRMApps()
        .put(
            id,
            new RMAppImpl(
                id,
                context,
                conf,
                "app",
                user,
                queue,
                submission,
                scheduler,
                null,
                0,
                "YARN",
                Set.of(),
                List.of()));
    scheduler.handle(new AppAddedSchedulerEvent(user, submission, false, Priority.newInstance(0)));
    scheduler.handle(new AppAttemptAddedSchedulerEvent(attempt, false));
    ResourceRequest ask =
        ResourceRequest.newInstance(
            Priority.newInstance(1),
            ResourceRequest.ANY,
            Resource.newInstance(2048 << i % 3, 1 + i % 2),
            containers,
            true,
            "");
    scheduler.allocate(attempt, List.of(ask), null, List.of(), null, null, new ContainerUpdates());
  }

  /** The usage text is also the table of options and their defaults. */
  private static void parse(String[] args) {
    java.util.regex.Pattern.compile("--([a-z-]+) (\\w+)")
        .matcher(USAGE)
        .results()
        .forEach(match -> OPTIONS.put(match.group(1), match.group(2)));
    boolean valid = true;
    for (int i = 0; i < args.length && valid; i++) {
      if (args[i].matches("yarn\\..+=.*")) {
        String[] pair = args[i].split("=", 2);
        OVERRIDES.put(pair[0], pair[1]);
      } else if (args[i].startsWith("--")
          && OPTIONS.containsKey(args[i].substring(2))
          && i + 1 < args.length) {
        String name = args[i].substring(2);
        OPTIONS.put(name, args[++i]);
        valid =
            args[i].matches(
                switch (name) {
                  case "mode" -> "heartbeat|async|global";
                  case "warmups" -> "\\d{1,9}";
                  default -> "[1-9]\\d{0,8}";
                });
      } else {
        valid = false;
      }
    }
    if (!valid) {
      System.err.print(USAGE);
      System.exit(2);
    }
  }

  private static int number(String name) {
    return Integer.parseInt(OPTIONS.get(name));
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static List<Long> rates(List<Round> rounds) {
    return rounds.stream().map(Round::rate).toList();
  }

  private static String json(Map<String, String> map) {
    return map.entrySet().stream()
        .map(e -> "\"" + e.getKey() + "\":\"" + e.getValue() + "\"")
        .collect(Collectors.joining(",", "{", "}"));
  }
}
