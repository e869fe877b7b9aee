package dev.candor.slurm.report;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.QueueConfig;
import dev.candor.slurm.cluster.NodeStatus;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists partitions and their nodes. */
public final class Sinfo implements SlurmCommand {
  @Override
  public String usage() {
    return "[OPTION...]";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        """
        a,all M,cluster,clusters= d,dead e,exact federation o,format= O,Format= hide i,iterate= R,list-reasons local l,long
        noconvert N,Node n,nodes= h,noheader p,partition= T,reservation r,responding S,sort= t,state,states= s,summarize json yaml""");
  }

  @Override
  public Map<String, String> refused() {
    return Map.of(
        "iterate",
        "use watch",
        "reservation",
        "use 'scontrol show reservations'",
        "json",
        "use 'candor nodes --json'",
        "yaml",
        "use 'candor nodes --json'");
  }

  @Override
  public int run(Session session, Options typed) {
    Options options = Options.ofVariables(session.env(), "SINFO_", "FORMAT SORT").then(typed);
    Site site = new Site(session.client());
    Fields<NodeFields.Row> fields =
        NodeFields.of(
            SlurmTimes.of(session),
            site.defaultPartition(Map.of()).map(QueueConfig::path).orElse(""));
    Format<NodeFields.Row> format = Format.of(options, fields, usual(options), "node");
    List<NodeFields.Row> rows = rows(site, options, format);
    if (options.has("long") && !options.has("noheader")) {
      session.print(SlurmTimes.heading(session.clock()));
    }
    session.print(
        format.lines(
            rows.stream()
                .sorted(fields.order(options.text("sort").orElse(options.has("Node") ? "N" : "")))
                .toList(),
            !options.has("noheader")));
    return 0;
  }

  private static String usual(Options options) {
    if (options.has("list-reasons")) {
      return options.has("long") ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
    } else if (options.has("summarize")) {
      return "%#P %.5a %.10l %.16F %N";
    } else if (options.has("Node")) {
      return options.has("long")
          ? "%#N %.6D %#P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E"
          : "%#N %.6D %#P %6t";
    }
    return options.has("long")
        ? "%#P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N"
        : "%#P %.5a %.10l %.6D %.6t %N";
  }

  private static List<NodeFields.Row> rows(
      Site site, Options options, Format<NodeFields.Row> format) {
    Predicate<NodeView> wanted = filter(options);
    List<String> partitions = options.items("partition");
    Map<List<String>, NodeFields.Row> rows = new LinkedHashMap<>();
    Map<List<String>, Set<String>> counted = new HashMap<>();
    for (QueueConfig partition :
        site.partitions().stream()
            .filter(each -> partitions.isEmpty() || partitions.contains(each.path()))
            .toList()) {
      List<NodeView> nodes = site.nodesOf(partition).stream().filter(wanted).toList();
      if (nodes.isEmpty() && !options.has("Node", "list-reasons", "dead")) {
        rows.put(List.of(partition.path()), new NodeFields.Row(partition, List.of()));
      }
      for (NodeView node : nodes) {
        NodeFields.Row alone = new NodeFields.Row(partition, List.of(node));
        List<String> key =
            Stream.concat(
                    format.columns().stream()
                        .map(Format.Column::field)
                        .filter(field -> !NodeFields.SUMS.contains(field.name()))
                        .map(field -> field.value().apply(alone)),
                    options.has("Node")
                        ? Stream.of(node.name(), partition.path())
                        : Stream.of("", ""))
                .toList();
        if (counted.computeIfAbsent(key, _ -> new HashSet<>()).add(node.name())) {
          rows.computeIfAbsent(key, _ -> new NodeFields.Row(partition, new ArrayList<>()))
              .nodes()
              .add(node);
        }
      }
    }
    return List.copyOf(rows.values());
  }

  private static Predicate<NodeView> filter(Options options) {
    Set<String> names = Set.copyOf(options.as("nodes", Hostlist::expand).orElse(List.of()));
    List<String> states =
        options.items("states").stream().map(state -> state.toLowerCase(Locale.ROOT)).toList();
    return node -> {
      NodeStatus status = NodeStatus.of(node);
      return (names.isEmpty() || names.contains(node.name()))
          && (states.isEmpty()
              || states.stream()
                  .anyMatch(
                      state ->
                          state.equals("all")
                              || state.equals(status.brief())
                              || status.word().startsWith(state)))
          && !(options.has("list-reasons") && status.isInService())
          && !options.has(status == NodeStatus.DOWN ? "responding" : "dead");
    };
  }
}
