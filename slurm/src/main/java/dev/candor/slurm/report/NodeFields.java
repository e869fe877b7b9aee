package dev.candor.slurm.report;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.QueueConfig;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.NodeStatus;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.SlurmTimes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** sinfo's columns. */
final class NodeFields {
  /** Those that add nodes up. Nodes that are alike in all others share a row. */
  static final Set<String> SUMS = Set.of("NodeList", "Nodes", "NodeAI", "NodeAIOT", "CPUsState");

  /** Nodes of one partition, or of any if no column tells. There are none if it has none. */
  record Row(QueueConfig partition, List<NodeView> nodes) {}

  private NodeFields() {}

  /** The default partition has a star. */
  static Fields<Row> of(SlurmTimes times, String defaultPartition) {
    return new Fields<Row>()
        .add(
            "P,Partition",
            "PARTITION",
            row ->
                row.partition().path()
                    + (row.partition().path().equals(defaultPartition) ? "*" : ""))
        .add("R,PartitionName", "PARTITION", row -> row.partition().path())
        .add("l,Time", "TIMELIMIT", row -> span(row.partition().terms().maxTimeLimit(), "infinite"))
        .add(
            "L,DefaultTime",
            "DEFAULTTIME",
            row -> span(row.partition().terms().defaultTimeLimit(), "n/a"))
        .add(
            "h,OverSubscribe",
            "OVERSUBSCRIBE",
            row -> row.partition().terms().wholeNodes() ? "EXCLUSIVE" : "NO")
        .add(
            "M,PreemptMode",
            "PREEMPT_MODE",
            row -> row.partition().terms().preemptible() ? "REQUEUE" : "OFF")
        .add(
            "N,NodeList",
            "NODELIST",
            row -> Hostlist.compress(row.nodes().stream().map(NodeView::name).toList()))
        .add("D,Nodes", "NODES", row -> row.nodes().size())
        .add(
            "A,NodeAI",
            "NODES(A/I)",
            row ->
                counts(row, _ -> 1, node -> Math.min(1, node.running()))
                    .replaceFirst("/\\d+/\\d+$", ""))
        .add(
            "F,NodeAIOT",
            "NODES(A/I/O/T)",
            row -> counts(row, _ -> 1, node -> Math.min(1, node.running())))
        .add(
            "C,CPUsState",
            "CPUS(A/I/O/T)",
            row ->
                counts(
                    row, node -> Amounts.cpus(node.resources()), node -> Amounts.cpus(node.used())))
        .add("n,NodeHost", "HOSTNAMES", each(NodeView::name))
        .add("o,NodeAddr", "NODE_ADDR", each(NodeView::address))
        .add("t,StateCompact", "STATE", each(node -> NodeStatus.of(node).brief()))
        .add("T,StateComplete,StateLong", "STATE", each(node -> NodeStatus.of(node).word()))
        .add("E,Reason", "REASON", each(node -> NodeStatus.reason(node).orElse("none")))
        .add(
            "H,TimeStamp",
            "TIMESTAMP",
            each(
                node ->
                    times.write(
                        NodeStatus.of(node).isInService() ? null : node.since(), "Unknown")))
        .add("c,CPUs", "CPUS", each(node -> Amounts.cpus(node.resources())))
        .add("X,Sockets", "SOCKETS", each(node -> Amounts.cpus(node.resources())))
        .add("z,SocketCoreThread", "S:C:T", each(node -> Amounts.cpus(node.resources()) + ":1:1"))
        .add("m,Memory", "MEMORY", each(node -> Amounts.mebibytes(node.resources())))
        .add("AllocMem", "ALLOCMEM", each(node -> Amounts.mebibytes(node.used())))
        .add("f,b,features_act,Features", "AVAIL_FEATURES", each(Site::featureList))
        .add("G,Gres", "GRES", each(node -> Site.gres(node, node.resources())))
        .add("GresUsed", "GRES_USED", each(node -> Site.gres(node, node.used())))
        .fixed(
            """
            a,Available:AVAIL:up d,Disk:TMP_DISK:0 e,FreeMem:FREE_MEM:N/A g,Groups:GROUPS:all p,PriorityTier:PRIO_TIER:1 r,Root:ROOT:no
            s,Size:JOB_SIZE:1-infinite u,U,UserLong,User:USER:Unknown v,Version:VERSION:N/A w,Weight:WEIGHT:1 O,CPUsLoad:CPU_LOAD:N/A
            B,MaxCPUsPerNode:MAX_CPUS_PER_NODE:UNLIMITED I,PriorityJobFactor:PRIO_JOB_FACTOR:1 S,AllocNodes:ALLOCNODES:all
            V,Cluster:CLUSTER:candor Y,Cores:CORES:1 Z,Threads:THREADS:1""");
  }

  private static Function<Row, Object> each(Function<NodeView, Object> value) {
    return row -> row.nodes().isEmpty() ? "n/a" : value.apply(row.nodes().getFirst());
  }

  private static String span(@Nullable Duration limit, String none) {
    return limit == null ? none : SlurmTimes.brief(limit);
  }

  /** Allocated, idle, other and total. */
  private static String counts(
      Row row, ToLongFunction<NodeView> size, ToLongFunction<NodeView> used) {
    long total = row.nodes().stream().mapToLong(size).sum();
    long allocated = row.nodes().stream().mapToLong(used).sum();
    long idle =
        row.nodes().stream()
            .filter(node -> NodeStatus.of(node).isInService())
            .mapToLong(node -> size.applyAsLong(node) - used.applyAsLong(node))
            .sum();
    return allocated + "/" + idle + "/" + (total - allocated - idle) + "/" + total;
  }
}
